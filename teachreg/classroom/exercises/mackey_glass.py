"""Mackey–Glass: a coefficient among related features, reading a tree, and choosing its size."""

from ...language.messages import message
from ..choice import multiple_choice, single_choice

shrunken_slope = single_choice(
    "shrunken_slope",
    right="c",
    replies={
        "a": message(
            "A slope of 0.55 alone shows that they do rise together. Adding features to a model does not "
            "change a correlation."
        ),
        "b": message(
            "There is no fixed total. If x5 were uncorrelated with the other features, adding them would "
            "not change its coefficient."
        ),
        "d": message(
            "Seven coefficients are very few for 1,385 rows. Think about what each model holds fixed."
        ),
    },
    why=message(
        "The second coefficient is the change for one more unit of x5 with the other five held fixed, "
        "and they are correlated with it."
    ),
    hints=[message("All six features come from one series. What does a coefficient hold fixed?")],
)


tree_shape = multiple_choice(
    "tree_shape",
    right="bd",
    replies={
        "a": message(
            "Try x2 at 0.45, and then at 0.6. Read each branch's condition: the lower values are not "
            "always on the left."
        ),
        "c": message(
            "A tree takes only the best feature at each split. One that it leaves out can still be "
            "strongly related to the target."
        ),
    },
    why=message(
        "This tree asks only about x2 and x3. Its prediction is a set of flat steps, which can go "
        "down and then up again."
    ),
    hints=[message("Make up a row for each claim, and follow it from node 1 to a leaf.")],
)


tree_size = single_choice(
    "tree_size",
    right="c",
    replies={
        "a": message(
            "Prefer a simpler tree when it does about as well. This one has the highest error in both "
            "columns: it underfits."
        ),
        "b": message(
            "Close errors show only that a tree does not overfit much. Another tree has a clearly lower "
            "error on held-out rows."
        ),
        "d": message(
            "It has a leaf for almost every row, so it only remembers them. Look at the rows that it has "
            "not seen."
        ),
    },
    why=message(
        "Only held-out rows show how a tree does on new ones. Smaller trees miss part of the pattern, "
        "and the largest fits single rows."
    ),
    hints=[message("Only one of the two errors comes from rows that the tree has not seen.")],
)
