"""As much of an npm registry as an install needs, on loopback."""

import json
import shutil
import tarfile
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def serving(tarballs: list[Path]) -> Iterator[str]:
    """Yields the registry's URL."""
    with tempfile.TemporaryDirectory() as folder:
        handler = partial(QuietHandler, directory=folder)
        with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
            url = f"http://127.0.0.1:{server.server_port}"
            for tarball in tarballs:
                publish(tarball, Path(folder), url)
            threading.Thread(target=server.serve_forever, daemon=True).start()
            try:
                yield url
            finally:
                server.shutdown()


def publish(tarball: Path, folder: Path, url: str) -> None:
    with tarfile.open(tarball) as archive:
        file = archive.extractfile("package/package.json")
        assert file, f"{tarball} has no package.json"
        manifest = json.load(file)
    manifest["dist"] = {"tarball": f"{url}/{tarball.name}"}
    name, version = manifest["name"], manifest["version"]
    listing = {"name": name, "dist-tags": {"latest": version}, "versions": {version: manifest}}
    (folder / name).write_text(json.dumps(listing), encoding="utf-8")
    shutil.copy(tarball, folder)
