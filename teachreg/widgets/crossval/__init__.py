"""CrossValidation."""
