"""The systems that packages are built for."""

import platform
import sys
from dataclasses import dataclass


@dataclass(frozen=True)
class Platform:
    """One target, in the words of Rust and of npm."""

    target: str
    os: str
    cpu: str

    @property
    def name(self) -> str:
        return f"{self.os}-{self.cpu}"

    @property
    def program(self) -> str:
        return "agi-mcp.exe" if self.os == "win32" else "agi-mcp"

    @property
    def is_host(self) -> bool:
        is_arm = platform.machine().lower() in ("arm64", "aarch64")
        return self.os == sys.platform and self.cpu == ("arm64" if is_arm else "x64")


PLATFORMS = [
    Platform("x86_64-unknown-linux-gnu", "linux", "x64"),
    Platform("aarch64-unknown-linux-gnu", "linux", "arm64"),
    Platform("x86_64-apple-darwin", "darwin", "x64"),
    Platform("aarch64-apple-darwin", "darwin", "arm64"),
    Platform("x86_64-pc-windows-msvc", "win32", "x64"),
]
