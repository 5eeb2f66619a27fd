"""NormalEquation."""
