"""The algorithms, in plain NumPy: arrays in, every step out."""
