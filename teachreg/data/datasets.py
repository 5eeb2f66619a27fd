"""The lessons' data. Cars and penguins ship with the package; the two case studies are downloaded once."""

import os
from functools import reduce
from hashlib import sha256
from pathlib import Path

import numpy as np
import pandas as pd

from ..errors import FileError, InputError
from ..language.messages import say, sentences
from .libraries import IN_PYODIDE, library

_SHIPPED = Path(__file__).parent / "files"
_GITHUB = "https://raw.githubusercontent.com"

# Each file's SHA-256 and addresses. Several public copies are edited or rounded, hence the hash.
DOWNLOADS = {
    "climate_change.csv": (
        "70874635085dc65c2d6922adaa324165adec2b41c90ec059aa9037b8e12fd8d0",
        [f"{_GITHUB}/banditkings/julia-examples/26c83881b9e1c6ba0741e28989f6b99fd076c0c5/climate_change.csv"],
    ),
    "mg.csv": (
        "2fca910dd54c09d9e876927aaa69a3fad8827adb258da9315fd8a4989f2ba81b",
        [
            f"{_GITHUB}/20170505a/raw_data/13c66f8eeb0201a8669fd0488bc019d48da9eea1/mg.csv",
            f"{_GITHUB}/luyaoqi/Complex-data-statistical-methods"
            "/1792339e9f8750d7179ccfc97fc1832daa928226/data/mg.csv",
        ],
    ),
}


def cars() -> pd.DataFrame:
    """Auto MPG: 398 cars of 1970 to 1982, indexed by name (names repeat across years).

    mpg           fuel economy, miles per US gallon
    cylinders     number of cylinders
    displacement  engine size, cubic inches
    horsepower    engine power, hp (missing for 6 cars)
    weight        pounds
    acceleration  seconds from 0 to 60 mph
    year          model year
    origin        Europe, Japan or USA

    Collected by Ramos and Donoho (1983); from StatLib and the UCI Machine Learning Repository, CC BY 4.0.
    """
    return pd.read_csv(_SHIPPED / "cars.csv", index_col="name")


def penguins() -> pd.DataFrame:
    """Palmer penguins: 344 adults from three Antarctic islands; 11 rows have a missing value.

    species            Adelie, Chinstrap or Gentoo
    island             Biscoe, Dream or Torgersen
    bill_length_mm     millimetres
    bill_depth_mm      millimetres
    flipper_length_mm  millimetres
    body_mass_g        grams
    sex                female or male
    year               2007, 2008 or 2009

    Collected by Kristen Gorman and Palmer Station LTER; prepared by Horst, Hill and Gorman (2020), CC0.
    """
    return pd.read_csv(_SHIPPED / "penguins.csv")


def climate() -> pd.DataFrame:
    """Global temperature: 308 months, May 1983 to December 2008. Downloaded on first use (see `fetch`).

    Year, Month     the month observed
    MEI             an El Niño index
    CO2             concentration, parts per million
    CH4, N2O        concentrations, parts per billion
    CFC-11, CFC-12  concentrations, parts per trillion (in a formula, write `CFC-11` in backticks)
    TSI             solar irradiance, W/m²
    Aerosols        stratospheric optical depth
    Temp            global temperature anomaly, °C

    Compiled for MITx 15.071x, The Analytics Edge.
    """
    return pd.read_csv(fetch("climate_change.csv"))


def mg() -> pd.DataFrame:
    """Mackey–Glass: 1,385 rows from one chaotic series. Downloaded on first use (see `fetch`).

    `x1` is the current sample, `x2` to `x6` lie 6, 12, … 30 samples back, and `y` lies 85 ahead.

    From Flake and Lawrence (2002).
    """
    return pd.read_csv(fetch("mg.csv"))


def mg_folds() -> np.ndarray:
    """The published analysis's fold, 1 to 10, for each row of `mg()`; pass it to `cross_validate(folds=)`."""
    return pd.read_csv(_SHIPPED / "mg_folds.csv")["fold"].to_numpy(copy=True)


def _folders() -> list[Path]:
    """Where a downloaded file may be: the folder named by TEACHREG_DATA, then the user's cache."""
    # In a browser only the notebooks' folders outlast the page, and only there can a student upload a file.
    cache = Path.cwd() if IN_PYODIDE else library("pooch").os_cache("teachreg")
    return [Path(folder).expanduser() for folder in (os.getenv("TEACHREG_DATA"), cache) if folder]


def find(name: str) -> Path | None:
    """The checked copy of one of `DOWNLOADS` on this computer, if there is one. Never uses the network."""
    digest, urls = DOWNLOADS[name]
    path = next((folder / name for folder in _folders() if (folder / name).is_file()), None)
    if path and sha256(path.read_bytes()).hexdigest() != digest:
        raise InputError(
            say(
                "{path} differs from the published file (saving it from a spreadsheet changes it). "
                "Move it away, or replace it with {address}. To use it as it is, call read_table.",
                path=path,
                address=urls[0],
            )
        )
    return path


def fetch(name: str) -> Path:
    """The path of one of `DOWNLOADS`: in TEACHREG_DATA or the user's cache, else downloaded to the cache."""
    if path := find(name):
        return path
    digest, urls = DOWNLOADS[name]
    path, download = _folders()[-1] / name, _download_in_browser if IN_PYODIDE else _download
    for url in urls:
        try:
            if download(url, digest, path):
                return path
            cause = say("Could not download {name} (what arrived was not the published file).", name=name)
        except OSError as error:
            cause = say("Could not download {name} ({error}).", name=name, error=type(error).__name__)
    addresses = reduce(lambda one, other: say("{one} or {other}", one=one, other=other), urls)
    if IN_PYODIDE:
        remedy = say(
            "On a computer with a connection, save {addresses} as {name}. Then upload it, unopened, "
            "to the folder of this notebook, and run the cell again.",
            addresses=addresses,
            name=name,
        )
    else:
        remedy = say(
            "On a computer with a connection, save {addresses} and put it, unopened, in the folder {folder}.",
            addresses=addresses,
            folder=_folders()[0],
        )
    raise FileError(sentences(cause, remedy))


def _download(url: str, digest: str, path: Path) -> bool:
    """Save what arrives if it is the published file, and say whether it was."""
    pooch = library("pooch")
    try:
        pooch.retrieve(url, digest, path.name, path.parent, downloader=pooch.HTTPDownloader(timeout=10))
    except ValueError:
        return False
    return True


def _download_in_browser(url: str, digest: str, path: Path) -> bool:
    """Pyodide has no sockets, so the browser asks."""
    from pyodide.http import open_url

    try:
        content = open_url(url).read().encode()
    except Exception as error:  # JavaScript's own, or a NameError where there is no browser, as in Node
        raise ConnectionError from error
    if sha256(content).hexdigest() != digest:
        return False
    path.write_bytes(content)
    return True
