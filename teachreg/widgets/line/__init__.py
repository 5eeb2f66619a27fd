"""FitLine."""
