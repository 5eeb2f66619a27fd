"""GradientDescent."""
