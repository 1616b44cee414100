"""A scratch home and git project, in which programs run with nothing of this machine's settings."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from rig.model import Json

TIMEOUT_SECONDS = 180


class Scratch:
    def __init__(self, folder: Path, binary: Path) -> None:
        self.folder = folder
        self.home = folder / "home"
        self.project = folder / "project"
        # Where commands and clients start.
        self.cwd = self.project
        programs = folder / "bin"
        for made in (self.home, self.project, programs, folder / "tmp"):
            made.mkdir(parents=True)
        (programs / "agi-mcp").symlink_to(binary)
        for name in ("node", "git"):
            (programs / name).symlink_to(shutil.which(name) or name)
        self.env = {
            "HOME": str(self.home),
            "PATH": f"{programs}:{os.defpath}",
            "LANG": "C.UTF-8",
            "SHELL": "/bin/bash",
            "TERM": "dumb",
            "TMPDIR": str(folder / "tmp"),
            # A debug build on a busy machine must not fall silent.
            "AGI_MCP_HOOK_MS": "15000",
        }
        write(self.home / ".gitconfig", "[user]\nname = User\nemail = user@example.invalid\n")
        self.run("git", "init", "--quiet", "--initial-branch", "main")

    def run(self, *command: str | Path, check: bool = True) -> str:
        """Runs a command in `cwd`, logs it, and returns its stdout."""
        # `timeout` ends the command's children too.
        done = subprocess.run(
            ["timeout", "--kill-after", "5", str(TIMEOUT_SECONDS), *command],
            cwd=self.cwd,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
        )
        line = " ".join(map(str, command))
        entry = f"$ {line}\n{done.stdout}{done.stderr}[exit {done.returncode}]\n"
        with (self.folder / "log.txt").open("a") as log:
            log.write(entry)
        if check and done.returncode != 0:
            raise RuntimeError(entry)
        return done.stdout


def write(path: Path, content: str | Json) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content, indent=2))
