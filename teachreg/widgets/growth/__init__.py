"""TreeGrowth."""
