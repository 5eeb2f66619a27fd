"""Links that open a lesson on Binder, in Colab, or on a JupyterHub through nbgitpuller."""

import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, urlencode, urlsplit

from ..errors import InputError
from ..language.messages import say
from . import colab
from .colab import LESSONS
from .course import edition, lessons_folder, notebooks


def lesson_links(
    address: str | None, ref: str | None, hub: str | None, for_colab: bool = False
) -> dict[str, list[str]]:
    """For each lesson, its links to Binder, to a hub if one is given, and to Colab if it has a copy for that.

    `for_colab` writes those copies first. What the instructor should know is printed to stderr.
    """
    if address is None:
        remote = _branch_setting("remote") or "origin"
        address = _git("remote", "get-url", remote)
        if not address:
            raise InputError(
                say("This folder has no git remote. Give the repository's address: teachreg links ADDRESS")
            )
        # The branch's name on the remote; one that was never pushed has none, and the default branch is used.
        upstream = _branch_setting("merge")
        ref = ref or upstream.removeprefix("refs/heads/")
    repo = public_address(address).removesuffix(".git")
    project, prefix = _project()
    links = {}
    top = project / LESSONS if project else lessons_folder()
    folder, names = edition(top)
    for name in names:
        path = f"{prefix}{LESSONS}/{(folder / name).relative_to(top).as_posix()}"
        links[path] = [binder_link(repo, ref, path), *([hub_link(hub, repo, ref, path)] if hub else [])]
    for lesson, link in _colab_links(project, prefix, repo, ref, for_colab).items():
        links.get(f"{prefix}{LESSONS}/{lesson}", []).append(link)  # those in this language
    return links


def _project() -> tuple[Path | None, str]:
    """The nearest folder with lessons/, from here up to the repository's top, and its path there."""
    folder, inside = Path.cwd(), _git("rev-parse", "--show-prefix").split("/")[:-1]
    for depth in range(len(inside), -1, -1):
        if any((folder / LESSONS).rglob("*.ipynb")):
            return folder, "".join(f"{part}/" for part in inside[:depth])
        folder = folder.parent
    return None, ""


def _colab_links(
    project: Path | None, prefix: str, repo: str, ref: str | None, write: bool
) -> dict[str, str]:
    """By the lessons' names. A link is marked unless git shows that all it needs is in the repository."""
    refusal = ""
    if urlsplit(repo).netloc.lower() != "github.com":
        refusal = say("There are no Colab links, because Colab opens repositories only on github.com.")
    elif project is None:
        refusal = say(
            "There are no Colab links, because there is no folder lessons here. Go to your clone of the "
            "repository, run teachreg build if it has no lessons yet, and then teachreg links --colab."
        )
    if refusal and write:
        raise InputError(refusal)
    if refusal or project is None:
        _tell(refusal)
        return {}

    remote = _remote_of(repo)
    default = _git("symbolic-ref", "--short", f"refs/remotes/{remote}/HEAD").removeprefix(f"{remote}/")
    origin = colab.Origin(repo, ref or default or _git("branch", "--show-current") or "HEAD", prefix)
    if write:
        colab.write(project, origin)
    elif not colab.is_current(project, origin):
        _tell(
            say(
                "For Colab links, run this again with --colab. It writes copies of the lessons as they are "
                "now to {folder}, each with a first cell that installs teachreg from this repository.",
                folder=project / colab.FOLDER,
            )
        )
        return {}

    links = {name.as_posix(): origin.link(name.as_posix()) for name in notebooks(project / LESSONS)}
    if not colab.is_teachreg(project) and _git("ls-files", "--", str(project / "solutions")):
        _tell(say("Students can read the whole repository, and git tracks solutions/. Keep that elsewhere."))
    needed = [f"{colab.FOLDER}/{name}" for name in links] + [f"{LESSONS}/{name}" for name in links]
    if remote and _is_pushed(project, f"refs/remotes/{remote}/{origin.ref}", needed):
        return links
    _tell(
        say(
            "The Colab links work only once colab/ and lessons/, as they are now, are on {ref} at {repo}. "
            "Git does not show them there. Commit and push both folders, with any file in them that "
            ".gitignore leaves out, and run this again to check.",
            ref=origin.ref,
            repo=repo,
        )
    )
    return {name: say("once pushed: {link}", link=link) for name, link in links.items()}


def _remote_of(repo: str) -> str:
    for remote in _git("remote").split():
        with suppress(InputError):  # a remote on this computer
            if public_address(_git("remote", "get-url", remote)).removesuffix(".git").lower() == repo.lower():
                return remote
    return ""


def _is_pushed(project: Path, branch: str, needed: list[str]) -> bool:
    """Whether the branch, at the last push or fetch, had colab/ and lessons/ as they are here."""
    here, folders = ["-C", str(project)], ["--", colab.FOLDER, LESSONS]
    there = _git(*here, "ls-tree", "-r", "-z", "--name-only", branch, *folders).split("\0")
    changed = _git(*here, "diff", "--name-only", branch, *folders)
    # Ignored files count too: a .gitignore often names *.csv or *.whl.
    untracked = _git(*here, "ls-files", "-z", "--others", "-x", ".*", "-x", "__pycache__", *folders)
    return set(needed) <= set(there) and not changed and not untracked


def _tell(note: str) -> None:
    print(note, file=sys.stderr)


def public_address(address: str) -> str:
    """A web or ssh address as a plain web address. Links are handed out, so any password or token is cut."""
    scheme, _, rest = address.strip().rpartition("://")
    is_web = scheme.lower() in ("http", "https")
    rest = re.split("[?#]", rest.rpartition("@")[2])[0]
    if not is_web:  # host:path, or ssh://host:port/path, whose port is not the web's
        rest = re.sub(r":\d+/" if scheme else ":/?", "/", rest, count=1)
    if (
        scheme == "file"
        or not re.fullmatch(r"[\w-]+(\.[\w-]+)*(:\d+)?(/\S*)?", rest)
        or not (is_web or "." in rest.split("/")[0])
    ):
        # The address is not repeated here, as it may hold a token.
        raise InputError(
            say("That is not a web address. Give one that students can reach: https://HOST/PATH")
        )
    return f"{scheme.lower() if is_web else 'https'}://{rest.rstrip('/')}"


def binder_link(repo: str, ref: str | None, path: str) -> str:
    parts = urlsplit(repo)
    name = parts.path.strip("/")
    if not name or (parts.netloc == "github.com" and name.count("/") != 1):
        raise InputError(
            say(
                "Give the address of the repository itself, https://HOST/OWNER/NAME, and any branch as --ref."
            )
        )
    providers = {"github.com": f"gh/{name}", "gitlab.com": f"gl/{quote(name, safe='')}"}
    provider = providers.get(parts.netloc, f"git/{quote(repo, safe='')}")
    ref = quote(ref or "HEAD", safe="")
    return f"https://mybinder.org/v2/{provider}/{ref}?urlpath=lab/tree/{quote(path)}"


def hub_link(hub: str, repo: str, ref: str | None, path: str) -> str:
    # An address copied from the browser goes on with /hub/home or /user/NAME/lab.
    base = re.sub(r"(?<!/)/(hub|user)(/.*)?$", "", public_address(hub))
    query = {
        "repo": repo,
        "urlpath": f"lab/tree/{repo.rpartition('/')[2]}/{path}",
        **({"branch": ref} if ref else {}),
    }
    return f"{base}/hub/user-redirect/git-pull?{urlencode(query)}"


def _branch_setting(name: str) -> str:
    return _git("config", f"branch.{_git('branch', '--show-current')}.{name}")  # untranslated


def _git(*arguments: str) -> str:
    """What git prints here, or "" if it has no answer. It prints UTF-8, whatever the locale."""
    if not shutil.which("git"):
        return ""
    run = subprocess.run(["git", *arguments], capture_output=True, encoding="utf-8", errors="replace")
    return run.stdout.strip()
