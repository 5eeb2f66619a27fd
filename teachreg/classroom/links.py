"""Links that open a lesson on Binder, or on a JupyterHub through nbgitpuller."""

import re
import shutil
import subprocess
from pathlib import Path
from urllib.parse import quote, urlencode, urlsplit

from ..errors import InputError
from ..language.messages import say
from .course import lessons_folder, notebooks


def lesson_links(address: str | None, ref: str | None, hub: str | None) -> dict[str, list[str]]:
    """For each lesson, its Binder link and, given a hub, its nbgitpuller link."""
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
    # An instructor's fork may have lessons of its own.
    own = Path(_git("rev-parse", "--show-toplevel")) / "lessons"
    paths = [f"lessons/{name.as_posix()}" for name in notebooks(own if own.is_dir() else lessons_folder())]
    return {p: [binder_link(repo, ref, p), *([hub_link(hub, repo, ref, p)] if hub else [])] for p in paths}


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
    """What git prints here, or "" if it has no answer."""
    if not shutil.which("git"):
        return ""
    return subprocess.run(["git", *arguments], capture_output=True, text=True).stdout.strip()
