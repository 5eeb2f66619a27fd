"""Still plots in matplotlib. They draw records of numbers that the models have worked out."""
