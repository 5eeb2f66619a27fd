"""Best subsets."""

import teachreg as tr

from .frames import data, on_dataset, on_frame


def _twenty(**options):
    frame = data()["wide"][0]
    return lambda: tr.Stepwise("y ~ .", frame.iloc[:, [*range(20), -1]], "exhaustive", **options)


WIDGETS = {
    **{
        f"Stepwise-subsets-{case}": on_frame(case, "Stepwise", direction="exhaustive")
        for case in ("names", "few", "scales")
    },
    "Stepwise-subsets-wide": _twenty(criterion="cp"),
    "Stepwise-subsets-quiz": on_dataset("Stepwise", "mpg ~ .", "cars", direction="exhaustive", quiz=True),
    "Stepwise-subsets-cars": lambda: tr.Stepwise(
        "mpg ~ .",
        data()["cars"][0][::2],
        "exhaustive",
        test=data()["cars"][0][1::2],
        score=lambda sse, sst, n, p: 1 - sse / sst,
    ),
}
