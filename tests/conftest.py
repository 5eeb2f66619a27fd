import pytest

from teachreg.data import datasets
from teachreg.language.messages import in_language


@pytest.fixture(autouse=True)
def english():
    """A Chinese lesson that is run here sets its language for the whole process."""
    with in_language("en"):
        yield


def require(name):
    if not datasets.find(name):
        pytest.skip(f"{name} is absent: run `teachreg fetch`, or point TEACHREG_DATA at its folder")


@pytest.fixture(scope="session")
def cars():
    return datasets.cars()


@pytest.fixture(scope="session")
def penguins():
    return datasets.penguins()


@pytest.fixture(scope="session")
def climate():
    require("climate_change.csv")
    return datasets.climate()


@pytest.fixture(scope="session")
def mg():
    require("mg.csv")
    return datasets.mg()
