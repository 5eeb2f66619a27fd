import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pooch
import pytest

from teachreg import cli
from teachreg.data import datasets

CONTENT = b"y,x1\n1,2\n"


def test_cars(cars):
    columns = "mpg cylinders displacement horsepower weight acceleration year origin"
    assert (len(cars), list(cars), cars.index.name) == (398, columns.split(), "name")
    assert cars.isna().sum().sum() == cars["horsepower"].isna().sum() == 6
    assert cars["year"].value_counts()[[1980, 1981, 1982]].tolist() == [29, 29, 31]


def test_penguins(penguins):
    assert (penguins.shape, len(penguins.dropna())) == ((344, 8), 333)


def test_climate(climate):
    assert climate.shape == (308, 11) and "CFC-11" in climate


def test_the_folds_give_the_published_linear_score(mg):
    X, y, folds = mg.assign(y=1.0).to_numpy(), mg["y"].to_numpy(), datasets.mg_folds()
    scores = []
    for fold in range(1, 11):
        test = folds == fold
        theta = np.linalg.lstsq(X[~test], y[~test], rcond=None)[0]
        scores.append(np.mean((y[test] - X[test] @ theta) ** 2) / y[test].var())
    assert np.mean(scores) == pytest.approx(0.4222689, abs=5e-8)


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Make `mg.csv` the only download, at the given paths of a loopback server, with an empty cache."""
    (tmp_path / "good.csv").write_bytes(CONTENT)
    (tmp_path / "edited.csv").write_bytes(CONTENT + b"3,4\n")
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.delenv("TEACHREG_DATA", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(pooch, "os_cache", lambda name: tmp_path / "cache")

    def publish(*paths):
        urls = [f"http://127.0.0.1:{server.server_port}/{path}" for path in paths]
        monkeypatch.setattr(datasets, "DOWNLOADS", {"mg.csv": (hashlib.sha256(CONTENT).hexdigest(), urls)})

    yield publish
    server.shutdown()
    server.server_close()


def test_a_mirror_is_tried_and_the_file_is_downloaded_once(publish, tmp_path, capsys):
    publish("absent.csv", "edited.csv", "good.csv")
    cli.main(["fetch"])
    assert capsys.readouterr().out.strip() == str(tmp_path / "cache" / "mg.csv")
    publish("absent.csv")
    assert datasets.mg().to_dict("list") == {"y": [1], "x1": [2]}


@pytest.mark.parametrize("path", ["absent.csv", "edited.csv"])
def test_a_failed_download_names_the_address_and_the_folder(publish, tmp_path, path):
    publish(path)
    with pytest.raises(SystemExit) as error:
        cli.main(["fetch"])
    assert path in str(error.value) and str(tmp_path / "cache") in str(error.value)
    assert not any((tmp_path / "cache").iterdir())


def test_teachreg_data_comes_first_and_is_checked_but_never_changed(publish, tmp_path, monkeypatch):
    publish("good.csv")
    monkeypatch.setenv("TEACHREG_DATA", str(tmp_path))
    own = tmp_path / "mg.csv"
    own.write_bytes(CONTENT)
    assert datasets.fetch("mg.csv") == own
    own.write_bytes(b"edited")
    with pytest.raises(ValueError, match="differs from the published file"):
        datasets.mg()
    assert own.read_bytes() == b"edited"
