"""Every threshold below which a difference is taken for rounding error, with its reason."""

# Two gains are sums of the same numbers in another order, so they can differ in their last digits.
TIED_GAINS = 1e-11
# As in rpart: a gain this small a share of the node's deviance is no gain.
NO_GAIN = 1e-10
# Sums of class numbers are fractions over n, so any that is not zero is far above this.
TIED_CLASS_MEANS = 1e-9

# As in R's lm(): a column of length 1 this close to a combination of earlier ones adds nothing.
ALIASED = 1e-7
# A float keeps about 16 digits, so a column whose spread is this share of its mean has only rounding error.
CONSTANT_COLUMN = 1e-14
# The same for a target, such as one of 0.1 + 0.2 and 0.3. It is refused before a fit could find it constant.
CONSTANT_TARGET = 2 * CONSTANT_COLUMN
# A sum of many terms can lose three of a float's 16 digits, so this share of their size is shown as 0.
ROUNDING = 1e-13
# An SSE below this share of SST is an exact fit: its residuals are a trillionth of the target's spread.
EXACT_FIT = 1e-24
# Even an exact fit is exact only to a float's 16 digits, which leaves this share of SST as squared error.
LEAST_SSE = 1e-32
# A row whose leverage is this close to 1 fixes its own fitted value.
FULL_LEVERAGE = 1e-9
# Fitted values that spread over this share of the residuals' range are all the same.
LEVEL_FIT = 1e-9
# Where QR gives a coefficient of 0, the inverse of XᵀX, which loses more digits, may leave this share of y.
ZERO_BY_INVERSE = 1e-10
# Two methods' coefficients that differ by this share are the same, even if they are rounded apart on screen.
SAME_COEFFICIENT = 1e-9
# A held-out prediction within this share of the target's standard deviation is exact.
EXACT_PREDICTION = 1e-10
# Two models that are the same but for their arithmetic score within this share of each other.
TIED_SCORES = 1e-9
# Probabilities that agree to this many decimals are equal, and must tie in a ranking on every computer.
PROBABILITY_DECIMALS = 12
# A probability below this is not rounded, since that would change its logarithm.
TINY_PROBABILITY = 1e-6
# A row's probabilities may miss a sum of 1 by this much, since some models work in single precision.
PROBABILITIES_ADD_UP = 1e-4
# Nearer to 1 than this, dividing by 1 − h loses digits, so a left-out row gets a fit of its own.
MOST_LEVERAGE = 0.999

# Two heights of J, or α and its limit, come from different sums, and are the same within this share.
SAME_IN_DESCENT = 1e-9
# A curvature this small a share of the steepest is a level floor: R's tolerance for aliasing, squared.
LEVEL_CURVATURE = 1e-14
# The minimum takes no part of a direction whose singular value is this small a share of the largest.
LEVEL_DIRECTION = 1e-8
# `denoise` is given this share of the baseline's cost: errors are squared in J, so its noise is far smaller.
EXACT_COST = 2e-4
# `denoise` is given this many times θ, so that a step which leaves under 10⁻⁹ of θ shows as landing on 0.
CANCELLED_THETA = 1e4
# A student's gradient may add up in another order, or in single precision, and still be right to this share.
SAME_GRADIENT = 1e-6
# Near the minimum a derivative is all cancellation, so it may also be off by this share of its sums.
GRADIENT_NOISE = 1e-10
# Stepwise selection takes no notice of a gain below this share of the score, which is a tie.
TIED_MOVES = 1e-12
# Two ways to write one model give SSEs that differ by less than this share.
SAME_MODEL_SSE = 1e-11
# An SSE below this share of the SST is an exact fit. AIC takes its logarithm, so it never counts as less.
SSE_FLOOR = 1e-20
