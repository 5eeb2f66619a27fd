"""What makes the algorithms fast and exact: factoring, row bookkeeping and named tolerances."""
