"""Installs a package as a user would, into a clean home outside the checkout."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from packages import VERSION, on_path
from platforms import Platform
from registry import serving

# Windows cannot start a program or find its temporary folder without these.
KEPT_VARIABLES = ("PATH", "PATHEXT", "SYSTEMROOT", "COMSPEC", "TEMP", "TMP")


@dataclass(frozen=True)
class Home:
    """A user who has never run the program."""

    folder: Path
    platform: Platform

    @property
    def bin(self) -> Path:
        return self.folder / "tools" if self.platform.os == "win32" else self.folder / "tools/bin"

    @property
    def environment(self) -> dict[str, str]:
        kept = {name: os.environ[name] for name in KEPT_VARIABLES if name in os.environ}
        homes = dict.fromkeys(("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"), str(self.folder))
        return kept | homes | {"PATH": f"{self.bin}{os.pathsep}{kept['PATH']}"}

    def run(self, *command: str | Path, **variables: str) -> None:
        subprocess.run(command, cwd=self.folder, env=self.environment | variables, check=True)

    def program(self) -> Path:
        found = shutil.which("agi-mcp", path=str(self.bin))
        return Path(found or sys.exit(f"The install put no agi-mcp in {self.bin}"))


def install_wheel(home: Home, wheel: Path) -> None:
    uv = (sys.executable, "-m", "uv", "--quiet", "--offline")
    if home.platform.is_host:
        home.run(
            *uv, "tool", "install", "--python", sys.executable, wheel, UV_TOOL_BIN_DIR=str(home.bin)
        )
    else:
        place = ("--target", home.bin.parent, "--python-platform", home.platform.target)
        home.run(*uv, "pip", "install", "--python", sys.executable, *place, wheel)


def install_npm(home: Home, tarballs: list[Path], flags: list[str]) -> None:
    """Installs the first by its name, so that npm itself picks what it depends on."""
    name = tarballs[0].name.removesuffix(f"-{VERSION}.tgz")
    with serving(tarballs) as url:
        npm = (
            on_path("npm"),
            "install",
            "--global",
            "--no-audit",
            "--no-fund",
            "--no-update-notifier",
        )
        home.run(*npm, f"--prefix={home.folder / 'tools'}", f"--registry={url}", *flags, name)
