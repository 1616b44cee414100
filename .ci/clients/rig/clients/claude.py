"""Claude Code, with `claude -p`."""

from pathlib import Path

from rig.clients.base import Client
from rig.model import PROMPT, SUBAGENT_TASK, Call, Json, Reply
from rig.scratch import write


class Claude(Client):
    name = "claude"
    server = "agi-mcp"
    allowed = "Bash,Write,Agent"

    def launch(self, url: str) -> None:
        trusted = {str(self.scratch.project): {"hasTrustDialogAccepted": True}}
        write(self.scratch.home / ".claude.json", {"projects": trusted})
        self.scratch.env |= {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        self.scratch.run(self.program, "-p", PROMPT, "--allowedTools", self.allowed)

    def install_plugin(self, folder: Path) -> None:
        self.scratch.run(self.program, "plugin", "marketplace", "add", folder)
        self.scratch.run(self.program, "plugin", "install", "agi-mcp@agi-mcp")
        # It names a plugin's server after the plugin, unless the project has the same one.
        if not (self.scratch.project / ".mcp.json").exists():
            self.server = "plugin_agi-mcp_agi-mcp"
            self.allowed += f",mcp__{self.server}__remember"

    def read(self, path: str) -> Call:
        return Call("Read", {"file_path": str(self.scratch.project / path)})

    def shell(self, line: str) -> Call:
        return Call("Bash", {"command": line})

    def write(self, path: str, line: str) -> Call:
        return Call("Write", {"file_path": str(self.scratch.project / path), "content": line})

    def memory_tool(self, name: str, arguments: Json) -> Call:
        return Call(f"mcp__{self.server}__{name}", arguments)

    def subagent(self) -> list[Reply]:
        task = {"description": "Look", "prompt": SUBAGENT_TASK, "subagent_type": "general-purpose"}
        return [Call("Agent", task | {"run_in_background": False})]

    def summary(self) -> list[Reply]:
        return ["<summary>Nothing so far.</summary>"]
