"""What a new user does first, with the installed program."""

import json
import subprocess
import urllib.request
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urljoin

from installs import Home

LESSON = "Use pnpm, not npm"
SECONDS = 120


@dataclass(frozen=True)
class Installed:
    home: Home
    command: list[str]

    @property
    def project(self) -> Path:
        return self.home.folder / "project"

    def start(self, *args: str) -> subprocess.Popen[str]:
        # An emulator would miss the hook's deadline.
        environment = self.home.environment | {"AGI_MCP_HOOK_MS": str(SECONDS * 1000)}
        pipe = subprocess.PIPE
        command = [*self.command, *args]
        return subprocess.Popen(
            command, cwd=self.project, env=environment, stdin=pipe, stdout=pipe, encoding="utf-8"
        )

    def run(self, *args: str, stdin: str = "") -> str:
        with self.start(*args) as process:
            stdout, _ = process.communicate(stdin, timeout=SECONDS)
        assert process.returncode == 0, f"agi-mcp {args} exited with {process.returncode}"
        return stdout


def try_out(program: Installed) -> None:
    program.project.mkdir()
    program.home.run("git", "init", "--quiet", program.project)
    program.run("init", "--client", "claude")
    assert (program.project / ".mcp.json").is_file()
    program.run("remember", "--guard", "once", "--command", "npm install", LESSON)
    check_hook(program)
    check_mcp_call(program)
    check_page(program)
    assert "download" in program.run("model", "--help"), "search by meaning is left out"


def check_hook(program: Installed) -> None:
    event = {
        "hook_event_name": "PreToolUse",
        "session_id": "first",
        "cwd": str(program.project),
        "tool_name": "Bash",
        "tool_input": {"command": "cd web && npm install"},
    }
    answer = json.loads(program.run("hook", stdin=json.dumps(event)))
    assert answer["decision"] == "block" and LESSON in answer["reason"], answer


def check_mcp_call(program: Installed) -> None:
    client = {"name": "first-use", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    search = {"name": "search_memory", "arguments": {"query": "pnpm"}}
    messages: list[dict[str, object]] = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": search},
    ]
    lines = "".join(json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in messages)
    reply = json.loads(program.run("serve", stdin=lines).splitlines()[-1])
    assert reply["result"]["structuredContent"]["results"][0]["text"] == LESSON, reply


def check_page(program: Installed) -> None:
    no_proxy = urllib.request.ProxyHandler({})
    browser = urllib.request.build_opener(no_proxy, urllib.request.HTTPCookieProcessor())
    with program.start("ui", "--no-open") as server:
        try:
            assert server.stdout
            [url] = (
                word for word in server.stdout.readline().split() if word.startswith("http://")
            )
            with browser.open(url, timeout=SECONDS) as home:
                browse = urljoin(home.url, "browse")
            with browser.open(browse, timeout=SECONDS) as response:
                page = response.read().decode()
        finally:
            server.terminate()
    assert LESSON in page, page
