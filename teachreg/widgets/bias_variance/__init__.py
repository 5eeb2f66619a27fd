"""BiasVariance: make a model more flexible, step by step."""
