"""Shrinkage: ridge and the lasso, as λ grows."""
