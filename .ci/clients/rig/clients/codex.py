"""Codex, with `codex exec`. Its default model calls every tool from JavaScript."""

import json
from pathlib import Path

from rig.clients.base import Client
from rig.model import PROMPT, SUBAGENT_TASK, Call, Json, Reply
from rig.scratch import write

CONFIG = """\
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false

[model_providers.mock]
name = "Mock"
base_url = "{url}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
"""


def from_script(tool: str, arguments: Json | str) -> Call:
    return Call("exec", f"text(await tools.{tool}({json.dumps(arguments)}))")


class Codex(Client):
    name = "codex"
    are_hooks_approved = True

    def launch(self, url: str) -> None:
        config = self.scratch.home / ".codex/config.toml"
        plugins = config.read_text() if config.exists() else ""
        write(config, CONFIG.format(url=url) + plugins)
        self.scratch.env["MOCK_KEY"] = "dummy"
        flags = ["--trust", "--sandbox", "workspace-write"]
        if self.are_hooks_approved:
            # It stands for the approval that only the terminal interface asks for.
            flags.append("--dangerously-bypass-hook-trust")
        self.scratch.run(self.program, "exec", *flags, PROMPT)

    def install_plugin(self, folder: Path) -> None:
        self.scratch.run(self.program, "plugin", "marketplace", "add", folder)
        self.scratch.run(self.program, "plugin", "add", "agi-mcp@agi-mcp")

    def read(self, path: str) -> Call:
        return self.shell(f"cat {path}")

    def shell(self, line: str) -> Call:
        return from_script("exec_command", {"cmd": line})

    def write(self, path: str, line: str) -> Call:
        patch = f"*** Begin Patch\n*** Add File: {path}\n+{line}\n*** End Patch\n"
        return from_script("apply_patch", patch)

    def memory_tool(self, name: str, arguments: Json) -> Call:
        return from_script(f"mcp__agi_mcp__{name}", arguments)

    def subagent(self) -> list[Reply]:
        task = {"task_name": "look", "message": SUBAGENT_TASK, "fork_turns": "none"}
        return [
            Call("spawn_agent", task, namespace="collaboration"),
            Call("wait_agent", {"timeout_ms": 60_000}, namespace="collaboration"),
        ]

    def summary(self) -> list[Reply]:
        return ["Nothing so far."]
