"""Every threshold below which a difference is taken for rounding error, with its reason."""

# Two gains are sums of the same numbers in another order, so they can differ in their last digits.
TIED_GAINS = 1e-11
# As in rpart: a gain this small a share of the node's deviance is no gain.
NO_GAIN = 1e-10
# Sums of class numbers are fractions over n, so any that is not zero is far above this.
TIED_CLASS_MEANS = 1e-9
