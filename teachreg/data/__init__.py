"""The door: files, formulas and frames are read and checked here, once."""
