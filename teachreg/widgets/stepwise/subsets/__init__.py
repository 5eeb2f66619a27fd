"""Stepwise with direction="exhaustive", where each step is a size of model."""
