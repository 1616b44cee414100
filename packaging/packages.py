"""Builds a wheel, and the npm packages from the program in it."""

import json
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from collections.abc import Mapping
from pathlib import Path

from platforms import PLATFORMS, Platform

ROOT = Path(__file__).resolve().parent.parent
CRATE = tomllib.loads((ROOT / "Cargo.toml").read_text(encoding="utf-8"))["package"]
VERSION: str = CRATE["version"]


def on_path(program: str) -> str:
    """Also finds `npm.cmd` on Windows, which subprocess alone does not."""
    return shutil.which(program) or sys.exit(f"{program} is not on PATH")


def build_wheel(platform: Platform, out: Path) -> Path:
    """On Linux, zig links against glibc 2.17, and maturin checks that nothing newer is needed."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "maturin", "build", "--release"]
        command += ["--target", platform.target, "--out", folder]
        if platform.os == "linux":
            command += ["--zig", "--compatibility", "manylinux2014"]
        subprocess.run(command, cwd=ROOT, check=True)
        [wheel] = Path(folder).glob("*.whl")
        return Path(shutil.copy(wheel, out))


def pack_native(platform: Platform, wheel: Path, out: Path) -> Path:
    """Packs the npm package of one platform."""
    manifest = {
        "name": f"agi-mcp-{platform.name}",
        "description": f"The agi-mcp program for {platform.name}",
        "os": [platform.os],
        "cpu": [platform.cpu],
        **({"libc": ["glibc"]} if platform.os == "linux" else {}),
        # Installed by its own name, this package needs no launcher and no script.
        "bin": {"agi-mcp": f"bin/{platform.program}"},
    }
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(wheel) as archive:
        program = Path(folder, "bin", platform.program)
        program.parent.mkdir()
        program.write_bytes(archive.read(f"agi_mcp-{VERSION}.data/scripts/{platform.program}"))
        program.chmod(0o755)
        return pack(Path(folder), manifest, out)


def pack_main(out: Path) -> Path:
    """Packs the npm package that users name. npm picks the one platform that fits."""
    server = json.loads((ROOT / "server.json").read_text(encoding="utf-8"))
    if {each["version"] for each in [server, *server["packages"]]} != {VERSION}:
        sys.exit(f"server.json must have the crate's version, {VERSION}")
    manifest = {
        "name": "agi-mcp",
        "description": CRATE["description"],
        "keywords": CRATE["keywords"],
        "mcpName": server["name"],
        "bin": {"agi-mcp": "bin/agi-mcp"},
        "scripts": {"postinstall": "node install.js"},
        "engines": {"node": ">=18"},
        "optionalDependencies": {f"agi-mcp-{each.name}": VERSION for each in PLATFORMS},
    }
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "packaging/npm", folder, dirs_exist_ok=True)
        shutil.copy(ROOT / "README.md", folder)
        return pack(Path(folder), manifest, out)


def pack(folder: Path, manifest: Mapping[str, object], out: Path) -> Path:
    whole = {**manifest, "version": VERSION, "license": CRATE["license"]}
    (folder / "package.json").write_text(json.dumps(whole, indent=2) + "\n", encoding="utf-8")
    shutil.copy(ROOT / "LICENSE", folder)
    command = [on_path("npm"), "pack", "--silent", "--pack-destination", str(out)]
    subprocess.run(command, cwd=folder, check=True)
    return out / f"{manifest['name']}-{VERSION}.tgz"
