"""Sampling: how an estimate moves from one sample to the next."""
