"""OpenCode, with `opencode run`."""

from pathlib import Path

from rig.clients.base import Client
from rig.model import PROMPT, SUBAGENT_TASK, Call, Json, Reply
from rig.scratch import Scratch, write


class OpenCode(Client):
    name = "opencode"

    def __init__(self, scratch: Scratch) -> None:
        super().__init__(scratch)
        # By default it allows every tool, which would show nothing of `--allow`.
        self.permission = {"agi-mcp_*": "ask"}
        for feature in ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"):
            scratch.env[f"OPENCODE_DISABLE_{feature}"] = "1"
        # It would wait a minute for a package that our plugin does not need.
        scratch.env["npm_config_offline"] = "true"

    def launch(self, url: str) -> None:
        config = {
            "provider": {"anthropic": {"options": {"baseURL": f"{url}/v1", "apiKey": "dummy"}}},
            "model": "anthropic/claude-sonnet-4-5",
            "permission": self.permission,
        }
        write(self.scratch.home / ".config/opencode/opencode.json", config)
        self.scratch.run(self.program, "run", PROMPT)

    def install_plugin(self, folder: Path) -> None:
        self.scratch.run(self.program, "plugin", "--global", folder)
        self.permission["agi-mcp_remember"] = "allow"

    def read(self, path: str) -> Call:
        return Call("read", {"filePath": str(self.scratch.project / path)})

    def shell(self, line: str) -> Call:
        return Call("bash", {"command": line, "description": "Run it"})

    def write(self, path: str, line: str) -> Call:
        return Call("write", {"filePath": str(self.scratch.project / path), "content": line})

    def memory_tool(self, name: str, arguments: Json) -> Call:
        return Call(f"agi-mcp_{name}", arguments)

    def subagent(self) -> list[Reply]:
        task = {"description": "Look", "prompt": SUBAGENT_TASK, "subagent_type": "general"}
        return [Call("task", task)]
