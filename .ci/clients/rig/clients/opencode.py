"""OpenCode, with `opencode run`."""

from rig.clients.base import Client
from rig.model import PROMPT, SUBAGENT_TASK, Call, Json, Reply
from rig.scratch import write


class OpenCode(Client):
    name = "opencode"

    def launch(self, url: str) -> None:
        config = {
            "provider": {"anthropic": {"options": {"baseURL": f"{url}/v1", "apiKey": "dummy"}}},
            "model": "anthropic/claude-sonnet-4-5",
            # By default it allows every tool, which would show nothing of `--allow`.
            "permission": {"agi-mcp_*": "ask"},
        }
        write(self.scratch.home / ".config/opencode/opencode.json", config)
        for feature in ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"):
            self.scratch.env[f"OPENCODE_DISABLE_{feature}"] = "1"
        # It would wait a minute for a package that our plugin does not need.
        self.scratch.env["npm_config_offline"] = "true"
        self.scratch.run(self.program, "run", PROMPT)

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
