"""The `teachreg` command. Each subcommand is a function here, and `_parser` has its help."""

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from .errors import FileError
from .language.catalogues import ENGLISH, languages
from .language.messages import commas, in_language, language, say, sentences
from .languages import known

DEFAULT_DIR = "my-lessons"


def lessons(folder: str) -> None:
    from .classroom.course import copy_lessons

    target = Path(folder).expanduser()
    copied, kept = copy_lessons(target)
    print(
        say(
            "Lessons in {folder}: {copied} copied, {kept} already there and unchanged.",
            folder=target.resolve(),
            copied=len(copied),
            kept=len(kept),
        )
    )
    copies = [path for name in kept if (path := target / name).is_file()]  # a link may lead nowhere
    are_english = {b"set_language(" not in path.read_bytes() for path in copies}
    if are_english - {language() == ENGLISH}:
        print(say("Some that were there are in another language. For this one, choose a new folder."))


def lab(arguments: list[str]) -> None:
    from .classroom import course, launch

    folder, options = launch.split_arguments(arguments)
    folder = folder or (DEFAULT_DIR if language() == ENGLISH else f"{DEFAULT_DIR}-{language()}")
    lessons(folder)
    launch.start_lab(Path(folder).expanduser(), course.edition(course.lessons_folder())[1][0], options)


def fetch() -> None:
    from .data import datasets

    errors = []
    for name in datasets.DOWNLOADS:
        try:
            print(datasets.fetch(name))
        except (OSError, ValueError) as error:
            errors.append(str(error))
    if errors:
        raise FileError("\n".join(errors))


def links(address: str | None, ref: str | None, hub: str | None, colab: bool) -> None:
    from .classroom.links import lesson_links

    for path, urls in lesson_links(address, ref, hub, colab).items():
        print(path, *urls, sep="\n  ")


@contextmanager
def _teachers_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        remedy = say('Add the extra with pip install ".[teach]" in the project folder.')
        raise FileError(sentences(f"{error}.", remedy)) from None


def new(folder: str) -> None:
    with _teachers_extra():
        from .classroom.starter import start

    project = Path(folder).expanduser()
    print(*start(project), sep="\n")
    print(
        say("Next, in {folder}: {command}", folder=project.resolve(), command="teachreg build")
    )  # untranslated


def build(folder: str, only: list[str]) -> None:
    with _teachers_extra():
        from .classroom.build import build

    print(*build(Path(folder).expanduser(), only), sep="\n")


def assignment(name: str, lessons: list[str], course: str, update: bool) -> None:
    with _teachers_extra():
        from .classroom.assignment import make_assignment

    folder = Path(course).expanduser()
    made = make_assignment(name, lessons, folder, update)
    print(*made.paths, sep="\n")
    print(say("It is ready. Its own solutions earned every automatic point: {n:g}.", n=made.automatic))
    if made.by_hand:
        print(say("Points for answers that you grade by hand: {n:g}.", n=made.by_hand))
    command = f"nbgrader generate_assignment {name}"  # untranslated
    print(say("Next, in {folder}: {command}", folder=folder.resolve(), command=command))


def results(name: str, course: str) -> None:
    with _teachers_extra():
        from .classroom.results import write_results

    path, flags = write_results(name, Path(course).expanduser())
    print(*flags, path, sep="\n")


def site(folder: str, source: str | None, lite: bool, pyodide: str | None) -> None:
    with _teachers_extra():
        from .classroom.site import publish

    own = Path(source).expanduser() if source else None
    publish(Path(folder).expanduser(), own, lite=lite or pyodide is not None, pyodide=pyodide)


def _with_help(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    """A group for the parser's arguments, whose heading and --help come from our catalogue."""
    group = parser.add_argument_group(say("arguments"))
    group.add_argument("--language", help=say("one of: {names}", names=commas(languages())))
    group.add_argument("-h", "--help", action="help", help=say("show this help message and exit"))
    return group


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="teachreg", description=say("Step-through lessons on regression."), add_help=False
    )
    commands = parser.add_subparsers(title=say("commands"), required=True, metavar="COMMAND")
    _with_help(parser)

    def add(run: Callable[..., None], purpose: str, usage: str | None = None) -> argparse._ArgumentGroup:
        command = commands.add_parser(
            run.__name__, help=purpose, description=purpose, usage=usage, allow_abbrev=False, add_help=False
        )
        command.set_defaults(run=run)
        return _with_help(command)

    add(
        lab,
        say(
            "Copy the lessons to DIR (default: my-lessons) and open JupyterLab, which gets any "
            "further options."
        ),
        usage=say("teachreg lab [DIR] [JUPYTERLAB OPTIONS]"),
    )

    command = add(
        lessons, say("Copy the lessons to a folder. Files that are already there are never changed.")
    )
    command.add_argument("folder", metavar="DIR")

    add(fetch, say("Download the two case studies' data, so that their lessons run offline."))

    command = add(new, say("Start a lesson of your own: a solved notebook, its data and two exercises."))
    command.add_argument("folder", metavar="DIR")

    command = add(
        build, say("Write the students' copies in DIR/lessons, from the notebooks in DIR/solutions.")
    )
    command.add_argument("folder", nargs="?", default=".", metavar="DIR", help=say("default: this folder"))
    command.add_argument(
        "--only", nargs="+", default=[], metavar="WORD", help=say("the lessons whose names hold these words")
    )

    command = add(
        site,
        say("Build the lessons as web pages whose widgets need no kernel. No file of yours is overwritten."),
    )
    command.add_argument("folder", metavar="DIR")
    command.add_argument("--from", dest="source", metavar="FOLDER", help=say("your own or edited notebooks"))
    command.add_argument(
        "--lite", action="store_true", help=say("add JupyterLite, which runs them in the browser")
    )
    command.add_argument(
        "--pyodide",
        nargs="?",
        const="",
        metavar="FOLDER",
        help=say("serve JupyterLite's Python from the site: this copy of Pyodide, or else a downloaded one"),
    )

    command = add(
        links, say("Print links that open each lesson on Binder, in Colab, or on a given JupyterHub.")
    )
    command.add_argument(
        "address", nargs="?", metavar="ADDRESS", help=say("the repository (default: the git remote)")
    )
    command.add_argument(
        "--ref", help=say("a branch or tag (default: the branch that this one tracks, if any)")
    )
    command.add_argument("--hub", metavar="URL", help=say("a JupyterHub that has nbgitpuller"))
    command.add_argument(
        "--colab", action="store_true", help=say("first write the copies that Colab opens, to colab/")
    )

    course = say("nbgrader's folder (default: this one)")
    command = add(
        assignment,
        say("Make an nbgrader assignment from the exercises of some lessons, and grade its own solutions."),
    )
    command.add_argument("name", metavar="NAME", help=say("the assignment's name, such as week1"))
    command.add_argument("lessons", nargs="+", metavar="LESSON", help=say("a lesson's number, or a notebook"))
    command.add_argument("--course", default=".", metavar="DIR", help=course)
    command.add_argument(
        "--update", action="store_true", help=say("keep its notebooks, and replace their modules and data")
    )

    command = add(results, say("Write a page that shows what the class got wrong in a graded assignment."))
    command.add_argument("name", metavar="NAME", help=say("the assignment's name, such as week1"))
    command.add_argument("--course", default=".", metavar="DIR", help=course)
    return parser


def main(argv: list[str] | None = None) -> None:
    first = argparse.ArgumentParser(prog="teachreg", add_help=False, allow_abbrev=False)  # before any help
    first.add_argument("--language")
    chosen, rest = first.parse_known_args(argv)
    try:
        with in_language(known(chosen.language)) if chosen.language else nullcontext():
            _run(rest)
    except (OSError, ValueError) as error:
        sys.exit(f"teachreg: {error}")


def _run(argv: list[str]) -> None:
    parser = _parser()
    found, others = parser.parse_known_args(argv)
    options = {"run": lab, "arguments": others} if found.run is lab else vars(parser.parse_args(argv))
    options.pop("language", None)
    options.pop("run")(**options)
