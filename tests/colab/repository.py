"""A repository whose address is on GitHub, and whose pushes go to a folder."""

import subprocess
from pathlib import Path

ADDRESS = "https://github.com/owner/course"


def git(*arguments):
    subprocess.run(["git", *arguments], check=True, capture_output=True)


def start(bare: Path, branch="main"):
    """Make the working folder such a repository."""
    git("init", "--bare", str(bare))
    git("init", "-b", branch)
    git("remote", "add", "origin", f"{ADDRESS}.git")
    git("remote", "set-url", "--push", "origin", str(bare))
    for key, value in {"user.name": "A", "user.email": "a@example.org", "commit.gpgsign": "false"}.items():
        git("config", key, value)


def push(*paths):
    git("add", *paths)
    git("commit", "--allow-empty", "-m", "Lessons")
    git("push", "-u", "origin", "HEAD")
