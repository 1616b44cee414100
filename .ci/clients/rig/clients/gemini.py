"""Gemini CLI, with `gemini -p`."""

from pathlib import Path

from rig.clients.base import Client
from rig.model import PROMPT, Call, Json
from rig.scratch import write

SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    # With "auto", it first asks a model which model to use.
    "model": {"name": "gemini-2.5-pro"},
}

POLICY = """\
[[rule]]
toolName = ["run_shell_command", "write_file"]
decision = "allow"
priority = 100
"""


class Gemini(Client):
    name = "gemini"

    def configure(self) -> None:
        folder = self.scratch.home / ".gemini"
        write(folder / "settings.json", SETTINGS)
        write(folder / "policies/shell.toml", POLICY)
        write(folder / "trustedFolders.json", {str(self.scratch.folder): "TRUST_FOLDER"})

    def launch(self, url: str) -> None:
        self.configure()
        self.scratch.env |= {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": "dummy"}
        self.scratch.run(self.program, "-p", PROMPT)

    def install_plugin(self, folder: Path) -> None:
        self.configure()
        rule = POLICY.replace('"run_shell_command", "write_file"', '"mcp_agi-mcp_remember"')
        write(self.scratch.home / ".gemini/policies/memory.toml", rule)
        self.scratch.run(self.program, "extensions", "install", folder, "--consent")

    def read(self, path: str) -> Call:
        return Call("read_file", {"file_path": path})

    def shell(self, line: str) -> Call:
        return Call("run_shell_command", {"command": line})

    def write(self, path: str, line: str) -> Call:
        return Call("write_file", {"file_path": path, "content": line})

    def memory_tool(self, name: str, arguments: Json) -> Call:
        return Call(f"mcp_agi-mcp_{name}", arguments)
