"""The `teachreg` command. Each subcommand is a function here, whose docstring is its help."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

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
        raise OSError("\n".join(errors))


def links(address: str | None, ref: str | None, hub: str | None) -> None:
    """Print a Binder link for each lesson, and an nbgitpuller link if given a JupyterHub."""
    from .classroom.links import lesson_links

    for path, urls in lesson_links(address, ref, hub).items():
        print(path, *urls, sep="\n  ")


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
    command = add(links)
    command.add_argument(
        "address", nargs="?", metavar="ADDRESS", help="the repository (default: the git remote)"
    )
    command.add_argument("--ref", help="a branch or tag (default: the branch that this one tracks, if any)")
    command.add_argument("--hub", metavar="URL", help="a JupyterHub that has nbgitpuller")
    return parser


def main(argv: list[str] | None = None) -> None:
    parser = _parser()
    known, others = parser.parse_known_args(argv)
    options = {"run": lab, "arguments": others} if known.run is lab else vars(parser.parse_args(argv))
    try:
        options.pop("run")(**options)
    except (OSError, ValueError) as error:
        sys.exit(f"teachreg: {error}")
