"""The global temperature: coefficients in different units, residuals in time, and a model for forecasts."""

from ...language.messages import message
from ..choice import multiple_choice, single_choice

aerosols_meaning = multiple_choice(
    "aerosols_meaning",
    right="bc",
    replies={
        "a": message(
            "A coefficient depends on its feature's units. Aerosols never changes by anything near one "
            "unit: look at its range."
        ),
        "d": message(
            "Anything else that rose over these years would fit in much the same way. The evidence for "
            "the cause comes from physics, not from this fit."
        ),
    },
    why=message(
        "A coefficient is the change for one unit. CO2 has the smallest one, but it changes by far "
        "more units than the others do."
    ),
    hints=[
        message(
            "A coefficient is the change in the prediction for one more unit. By how many units does each "
            "feature really change?"
        )
    ],
)


residual_runs = single_choice(
    "residual_runs",
    right="d",
    replies={
        "a": message(
            "Least squares with an intercept always gives residuals with a mean of 0. Look at their order "
            "instead."
        ),
        "b": message(
            "The temperature climbs, but the residuals do not: the late ones lie around 0, as the early "
            "ones do."
        ),
        "c": message("A residual above 0 means that the month was warmer than the model predicted."),
    },
    why=message(
        "So a month is not fresh evidence. The usual p-values look too strong, and shuffled folds can "
        "make the model look too good."
    ),
    hints=[message("If one month is above 0, can you guess where the next one will be?")],
)


forecast_model = single_choice(
    "forecast_model",
    right="a",
    replies={
        "b": message(
            "It does a little better on shuffled folds, where it has seen each month's neighbours. A "
            "forecast has only the past."
        ),
        "c": message(
            "A tree never predicts above its highest leaf, so it cannot follow a rise. Compare the scores "
            "in time order."
        ),
        "d": message(
            "It does well on shuffled folds, which test how a model fills in gaps. Which column tests a "
            "forecast?"
        ),
    },
    why=message(
        "It has the lowest error when it trains only on the past, which is all that a forecast can do."
    ),
    hints=[message("One column lets a model train on months that come after the ones that test it.")],
)
