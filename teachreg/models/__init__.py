"""The public functions: each runs an algorithm on checked data and returns a frozen result."""
