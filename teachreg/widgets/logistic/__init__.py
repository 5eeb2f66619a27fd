"""Logistic: descent on the log loss, and then the choice of a threshold."""
