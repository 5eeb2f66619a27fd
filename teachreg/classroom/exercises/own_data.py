"""Your own data: reading a summary, a residual plot and a comparison. None depends on the student's file."""

from ...language.messages import message
from ..choice import multiple_choice, single_choice

category_meaning = single_choice(
    "category_meaning",
    right="c",
    replies={
        "a": message(
            "That ignores weight, which the model holds fixed. These cars from the USA are much heavier, "
            "so the plain gap is nearly 8 mpg."
        ),
        "b": message(
            "Japan has a row of its own. Each listed category is compared with the one that is not listed."
        ),
        "d": message(
            "The model compares cars as they were built. They differ in many other ways, so it cannot say "
            "what a move would cause."
        ),
    },
    why=message(
        "Europe is the category that is not listed, and a coefficient holds the other features fixed."
    ),
    hints=[message("Which origin has no row in the table? And what else is in the model?")],
)


large_p_value = single_choice(
    "large_p_value",
    right="d",
    replies={
        "a": message(
            "A large p-value does not show that there is no difference. The estimate is about 1 mpg, but "
            "it is too uncertain to tell from 0."
        ),
        "b": message(
            "A p-value starts by supposing that the true difference is 0. It cannot then give the chance "
            "of that."
        ),
        "c": message(
            "A p-value is not a share of the variation, and it does not measure the size of an effect."
        ),
    },
    why=message(
        "Luck alone often gives such a result. So these cars neither show a difference nor rule one out."
    ),
    hints=[
        message(
            "A p-value supposes that the feature has no real effect, and asks how surprising the estimate "
            "would then be."
        )
    ],
)


residual_shape = multiple_choice(
    "residual_shape",
    right="ab",
    replies={
        "c": message("Those residuals are above 0, so the actual mpg is higher than the prediction."),
        "d": message(
            "A name marks one of the largest misses, and every fit has some. Look the row up, but delete "
            "it only if it is really wrong."
        ),
    },
    why=message(
        "The cloud bends, and it gets wider to the right. A square can help with the bend, and the "
        "logarithm of the target with the width."
    ),
    hints=[
        message(
            "A good model leaves an even band around 0. Follow the middle of the cloud from left to "
            "right, and then its height."
        )
    ],
)


model_to_explain = single_choice(
    "model_to_explain",
    right="b",
    replies={
        "a": message(
            "A forest nearly remembers its training rows. Only the held-out folds say how it does on new "
            "ones."
        ),
        "c": message(
            "That lead is far smaller than the differences between folds, and the forest loses in three "
            "of the five."
        ),
        "d": message(
            "It fits only its training rows better. It is the worst of the three in every held-out fold."
        ),
    },
    why=message("When the folds cannot separate two models, take the one that you can explain."),
    hints=[message("Compare the models fold by fold. Does the same one always win?")],
)
