"""The start page's warm-up."""

import pandas as pd

import teachreg as tr

from ...language.messages import message
from ..choice import multiple_choice, single_choice
from ..exercise import exercise
from ._draws import Rng, some_cars


def data(rng: Rng) -> pd.DataFrame:
    return some_cars(rng, 4, ["mpg"])


@exercise(
    right=lambda cars: tr.linear_regression("mpg ~ 1", cars).coef.iloc[0],
    hints=[
        message("Add up the four values of mpg, and divide by 4."),
        message('Python can do it: my_cars["mpg"] has a .mean().'),
    ],
    mistakes={
        message("That is the total. Divide it by the number of cars."): lambda cars: cars.mpg.sum(),
        message("That is the median, the middle of the values. The mean uses their total."): lambda cars: (
            cars.mpg.median()
        ),
    },
)
def mean_mpg(my_cars: pd.DataFrame) -> float:
    return my_cars["mpg"].mean()


weight_formula = single_choice(
    "weight_formula",
    right="c",
    replies={
        "a": message(
            "That predicts horsepower from weight. The target, which you want to predict, goes before the ~."
        ),
        "b": message(
            "The + joins two features. A formula also needs a ~, which separates the target from the "
            "features."
        ),
        "d": message("That predicts mpg. Any column can be the target, and this time you want another one."),
    },
    why=message("The target goes before the ~, and the features go after it."),
    hints=[message('Read "y ~ x" as "predict y from x".')],
)

year_picture = multiple_choice(
    "year_picture",
    right="bd",
    replies={
        "a": message(
            "Compare the highest dot of 1970 with the lowest dot of 1982. A rising line does not speak "
            "for every car."
        ),
        "c": message(
            "A prediction is exact only where a dot lies on the line. Most dots are above it or below it."
        ),
    },
    why=message("The line shows the average trend, and single cars lie far above and below it."),
    hints=[message("Look at the direction of the line, and then at the dots of just one year.")],
)

heavy_car = single_choice(
    "heavy_car",
    right="a",
    replies={
        "b": message(
            "That is the mean of all the cars, before the tree has asked about weight. Go down one branch."
        ),
        "c": message(
            'That box holds the cars that weigh less than 2,764.5 pounds. The sign < means "less than".'
        ),
        "d": message("That is n, the number of cars in a box. The prediction is the bold number."),
    },
    why=message("The car belongs with the heavier cars, so the tree predicts their mean."),
    hints=[message('The sign ≥ means "at least". Is 3,500 at least 2,764.5?')],
)
