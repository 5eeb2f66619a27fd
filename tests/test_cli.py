import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
import zipfile
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import parse_qs, urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest

from teachreg import cli
from teachreg.classroom import course, launch

ROOT = Path(__file__).parents[1]
LESSONS = ["00_start.ipynb", "01_line.ipynb", "case_studies/climate.ipynb"]


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A copy of the project with three empty lessons, as the working folder and the source of lessons."""
    root = tmp_path / "project"
    shutil.copytree(ROOT / "teachreg", root / "teachreg", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ["pyproject.toml", "README.md", "LICENSE"]:
        shutil.copy(ROOT / name, root)
    for name in [*LESSONS, ".ipynb_checkpoints/00_start-checkpoint.ipynb"]:
        (root / "lessons" / name).parent.mkdir(parents=True, exist_ok=True)
        (root / "lessons" / name).write_text("{}")
    monkeypatch.setattr(course, "_PACKAGE", root / "teachreg")
    monkeypatch.chdir(root)
    return root


def test_lessons_are_copied_and_edits_are_kept(project, tmp_path, capsys):
    mine = tmp_path / "mine"
    cli.main(["lessons", str(mine)])
    assert sorted(p.relative_to(mine).as_posix() for p in mine.rglob("*") if p.is_file()) == LESSONS
    (mine / LESSONS[0]).write_text("my work")
    (mine / LESSONS[1]).unlink()
    cli.main(["lessons", str(mine)])
    assert [(mine / name).read_text() for name in LESSONS] == ["my work", "{}", "{}"]
    assert "1 copied, 2 already there" in capsys.readouterr().out


def test_a_link_that_leads_nowhere_is_kept_and_stops_nothing(project, tmp_path, capsys):
    (mine := tmp_path / "mine").mkdir()
    (mine / LESSONS[0]).symlink_to(tmp_path / "unplugged.ipynb")
    cli.main(["lessons", str(mine)])
    assert (mine / LESSONS[0]).is_symlink()
    assert capsys.readouterr().out.endswith("2 copied, 1 already there and unchanged.\n")


def test_a_file_in_the_way_is_reported(project):
    with pytest.raises(SystemExit, match=r"teachreg: .*README\.md"):
        cli.main(["lessons", "README.md"])


def test_the_wheel_holds_the_lessons_and_data_but_no_checkpoints(project):
    from hatchling.build import build_wheel

    names = zipfile.ZipFile(project / "dist" / build_wheel(str(project / "dist"))).namelist()
    assert sorted(name for name in names if name.endswith(".ipynb")) == [
        f"teachreg/lessons/{n}" for n in LESSONS
    ]
    assert "teachreg/data/files/cars.csv" in names
    assert "teachreg/classroom/jupyter/labconfig/default_setting_overrides.json" in names


@pytest.mark.parametrize(
    ("arguments", "folder", "options"),
    [
        ("", "my-lessons", ""),
        ("--port 9999", "my-lessons", "--port 9999"),
        ("week1 --port 9999", "week1", "--port 9999"),
        ("--port 9999 week1", "week1", "--port 9999"),
        ("--port=9999 --no-browser week1 --ip 127.0.0.1", "week1", "--port=9999 --no-browser --ip 127.0.0.1"),
    ],
)
def test_lab_tells_the_folder_from_an_options_value(project, monkeypatch, arguments, folder, options):
    calls = []
    monkeypatch.setattr(launch, "start_lab", lambda *call: calls.append(call))
    cli.main(["lab", *arguments.split()])
    assert calls == [(Path(folder), Path(LESSONS[0]), options.split())]
    assert (project / folder / LESSONS[0]).exists()


def test_lab_says_how_to_install_jupyterlab(project, monkeypatch):
    monkeypatch.setitem(sys.modules, "jupyterlab.labapp", None)
    with pytest.raises(SystemExit, match=r"pip install .*\[lab\]"):
        cli.main(["lab"])


def wait_for_port(port):
    for _ in range(600):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)


def test_lab_starts_with_a_token_on_the_first_lesson_and_saves_widgets(project, tmp_path):
    config = tmp_path / "config"
    env = {**os.environ, "JUPYTER_CONFIG_DIR": str(config), "JUPYTER_RUNTIME_DIR": str(tmp_path / "runtime")}
    command = "-m teachreg lab --no-browser --ip 127.0.0.1 --port 0 --LabApp.extension_manager=readonly"
    get = build_opener(ProxyHandler({})).open
    with subprocess.Popen(
        [sys.executable, *command.split()], env=env, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            url = next(
                m for line in server.stderr if (m := re.search(r"(http://\S+?)(/lab\S*)(\?token=\w+)", line))
            )
            base, page, token = url.groups()
            assert page == "/lab/tree/00_start.ipynb"
            wait_for_port(urlsplit(base).port)  # Jupyter prints its address before it listens
            with pytest.raises(HTTPError, match="403"):
                get(f"{base}/api/contents", timeout=30)
            files = json.load(get(f"{base}/api/contents{token}", timeout=30))["content"]
            assert sorted(file["name"] for file in files) == [*LESSONS[:2], "case_studies"]
            plugin = json.load(
                get(f"{base}/lab/api/settings/@jupyter-widgets/jupyterlab-manager:plugin{token}")
            )
            assert plugin["schema"]["properties"]["saveState"]["default"] is True
        finally:
            server.terminate()
    assert not [file for file in config.rglob("*") if file.is_file() and "saveState" in file.read_text()]


def links(capsys, *arguments):
    cli.main(["links", *arguments])
    return capsys.readouterr().out.split()


@pytest.mark.parametrize(
    "remote",
    [
        "https://github.com/owner/course",
        "https://me:SECRET@github.com/owner/course.git",
        "https://me:SE/CR@ET#@github.com/owner/course.git/",
        "https://github.com/owner/course.git?access_token=SECRET",
        "git@github.com:owner/course.git",
        "ssh://git@github.com:22/owner/course.git",
    ],
)
def test_links_come_from_the_remote_without_its_secrets(project, capsys, remote):
    subprocess.run(["git", "init", "-q", "-b", "local"], check=True)
    for key, value in {"remote.origin.url": remote, "branch.local.merge": "refs/heads/term/1"}.items():
        subprocess.run(["git", "config", key, value], check=True)
    out = links(capsys, "--hub", "https://hub.example.org/jupyter/user/me/lab?token=SECRET")
    assert out[::3] == [f"lessons/{name}" for name in LESSONS]
    assert (
        out[1] == "https://mybinder.org/v2/gh/owner/course/term%2F1?urlpath=lab/tree/lessons/00_start.ipynb"
    )
    assert out[2].startswith("https://hub.example.org/jupyter/hub/user-redirect/git-pull?")
    assert parse_qs(urlsplit(out[2]).query) == {
        "repo": ["https://github.com/owner/course"],
        "urlpath": ["lab/tree/course/lessons/00_start.ipynb"],
        "branch": ["term/1"],
    }
    assert "SECRET" not in "".join(out)


@pytest.mark.parametrize(
    ("address", "part"),
    [
        ("github.com/owner/course", "/gh/owner/course/HEAD?"),
        ("https://gitlab.com/a/b/course", "/gl/a%2Fb%2Fcourse/HEAD?"),
        ("https://git.example.org:8443/course", "/git/https%3A%2F%2Fgit.example.org%3A8443%2Fcourse/HEAD?"),
    ],
)
def test_links_for_a_given_address(project, capsys, address, part):
    assert part in links(capsys, address)[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "no git remote"),
        (["/srv/course.git"], "not a web address"),
        (["../course"], "not a web address"),
        (["https://github.com/owner/course/tree/main"], "repository itself"),
    ],
)
def test_links_refusals(project, arguments, message):
    with pytest.raises(SystemExit, match=message):
        cli.main(["links", *arguments])
