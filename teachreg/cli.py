"""The `teachreg` command. Each subcommand is a function here, whose docstring is its help."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from .errors import FileError

DEFAULT_DIR = "my-lessons"


def lessons(folder: str) -> None:
    """Copy the lessons to a folder. Files that are already there are never changed."""
    from .classroom.course import copy_lessons

    target = Path(folder).expanduser()
    copied, kept = copy_lessons(target)
    print(f"Lessons in {target.resolve()}: {len(copied)} copied, {len(kept)} already there and unchanged.")


def lab(arguments: list[str]) -> None:
    """Copy the lessons to DIR (default: my-lessons) and open JupyterLab, which gets any further options."""
    from .classroom import course, launch

    folder, options = launch.split_arguments(arguments)
    folder = folder or DEFAULT_DIR
    lessons(folder)
    launch.start_lab(Path(folder).expanduser(), course.notebooks(course.lessons_folder())[0], options)


def fetch() -> None:
    """Download the two case studies' data, so that their lessons run offline."""
    from .data import datasets

    errors = []
    for name in datasets.DOWNLOADS:
        try:
            print(datasets.fetch(name))
        except (OSError, ValueError) as error:
            errors.append(str(error))
    if errors:
        raise FileError("\n".join(errors))


def links(address: str | None, ref: str | None, hub: str | None) -> None:
    """Print a Binder link for each lesson, and an nbgitpuller link if given a JupyterHub."""
    from .classroom.links import lesson_links

    for path, urls in lesson_links(address, ref, hub).items():
        print(path, *urls, sep="\n  ")


def assignment(name: str, lessons: list[str], course: str) -> None:
    """Make an nbgrader assignment from the exercises of some lessons. No file is ever overwritten."""
    from .classroom.assignment import make_assignment

    print(*make_assignment(name, lessons, Path(course).expanduser()), sep="\n")
    print(f"Next, in {Path(course).expanduser().resolve()}: nbgrader generate_assignment {name}")


def site(folder: str, source: str | None) -> None:
    """Build the lessons as web pages whose widgets need no kernel. No file of yours is overwritten."""
    try:
        from .classroom.site import publish
    except ModuleNotFoundError as error:
        raise FileError(
            f'{error}. Add the extra with pip install ".[teach]" in the project folder.'
        ) from None

    publish(Path(folder).expanduser(), Path(source).expanduser() if source else None)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="teachreg", description="Step-through lessons on regression.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(run: Callable[..., None], usage: str | None = None) -> argparse.ArgumentParser:
        command = commands.add_parser(
            run.__name__, help=run.__doc__, description=run.__doc__, usage=usage, allow_abbrev=False
        )
        command.set_defaults(run=run)
        return command

    add(lab, usage="teachreg lab [DIR] [JUPYTERLAB OPTIONS]")
    add(lessons).add_argument("folder", metavar="DIR")
    add(fetch)
    command = add(site)
    command.add_argument("folder", metavar="DIR")
    command.add_argument("--from", dest="source", metavar="FOLDER", help="your own or edited notebooks")
    command = add(links)
    command.add_argument(
        "address", nargs="?", metavar="ADDRESS", help="the repository (default: the git remote)"
    )
    command.add_argument("--ref", help="a branch or tag (default: the branch that this one tracks, if any)")
    command.add_argument("--hub", metavar="URL", help="a JupyterHub that has nbgitpuller")
    command = add(assignment)
    command.add_argument("name", metavar="NAME", help="the assignment's name, such as week1")
    command.add_argument("lessons", nargs="+", metavar="LESSON", help="a lesson's number, or a notebook")
    command.add_argument("--course", default=".", metavar="DIR", help="nbgrader's folder (default: this one)")
    return parser


def main(argv: list[str] | None = None) -> None:
    parser = _parser()
    known, others = parser.parse_known_args(argv)
    options = {"run": lab, "arguments": others} if known.run is lab else vars(parser.parse_args(argv))
    try:
        options.pop("run")(**options)
    except (OSError, ValueError) as error:
        sys.exit(f"teachreg: {error}")
