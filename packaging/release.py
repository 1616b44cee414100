"""Builds the wheels and npm packages into dist/, and tries each from a clean home.

    python3 -m pip install -r packaging/requirements.txt
    python3 packaging/release.py [linux-x64 linux-arm64 darwin-arm64 darwin-x64 win32-x64]

It needs cargo with each target's standard library, git and npm. A Linux package for another
processor is tried under qemu. It publishes nothing.
"""

import argparse
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from first_use import Installed, try_out
from installs import Home, install_npm, install_wheel
from packages import ROOT, build_wheel, on_path, pack_main, pack_native
from platforms import PLATFORMS, Platform


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("platforms", nargs="*", metavar="PLATFORM", help="default: this machine's")
    parser.add_argument("--out", type=Path, default=ROOT / "dist")
    options = parser.parse_args()
    by_name = {platform.name: platform for platform in PLATFORMS}
    if unknown := set(options.platforms) - set(by_name):
        parser.error(f"no platform {', '.join(unknown)}; choose from {', '.join(by_name)}")
    chosen = [by_name[name] for name in options.platforms] or [
        each for each in PLATFORMS if each.is_host
    ]
    if not chosen:
        parser.error("there are no packages for this machine; install with cargo")

    out = options.out.resolve()
    out.mkdir(parents=True, exist_ok=True)
    main_package = pack_main(out)
    for platform in chosen:
        release(platform, main_package, out)


def release(platform: Platform, main_package: Path, out: Path) -> None:
    wheel = build_wheel(platform, out)
    native = pack_native(platform, wheel, out)
    try_install(platform, wheel.name, partial(install_wheel, wheel=wheel))
    if platform.is_host:
        for flags in ([], ["--ignore-scripts"]):
            what = " ".join([main_package.name, *flags])
            try_install(
                platform, what, partial(install_npm, tarballs=[main_package, native], flags=flags)
            )
    else:
        # The launcher would look for the package of the machine that Node runs on.
        try_install(
            platform, native.name, partial(install_npm, tarballs=[native], flags=["--force"])
        )


def try_install(platform: Platform, what: str, install: Callable[[Home], None]) -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        home = Home(Path(folder).resolve(), platform)
        install(home)
        try_out(Installed(home, [*emulator(platform), str(home.program())]))
        if platform.os != "win32":
            assert not home.program().read_bytes().startswith(b"#!"), "a script stands before it"
    print(f"ok: {what} on {platform.name}", flush=True)


def emulator(platform: Platform) -> list[str]:
    """macOS runs another processor's program by itself."""
    if platform.is_host or platform.os != "linux":
        return []
    processor = platform.target.split("-")[0]
    return [on_path(f"qemu-{processor}-static"), "-L", f"/usr/{processor}-linux-gnu"]


if __name__ == "__main__":
    main()
