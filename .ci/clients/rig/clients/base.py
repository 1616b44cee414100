"""What a scenario needs of a client."""

from abc import ABC, abstractmethod
from pathlib import Path

from rig.model import Call, Json, MockModel, Reply
from rig.scratch import Scratch

PROGRAMS = Path(__file__).resolve().parents[2] / "node_modules/.bin"


class Client(ABC):
    name: str

    def __init__(self, scratch: Scratch) -> None:
        self.scratch = scratch
        # Never from PATH, so that an installed client and its login are left alone.
        self.program = PROGRAMS / self.name

    def converse(self, script: list[Reply], may_end_early: bool = False) -> MockModel:
        """Holds one conversation without a screen, in which the model answers from `script`.

        With `may_end_early`, no request has to follow the last step, as when it is denied.
        """
        model = MockModel(script, self.scratch.folder / "requests")
        try:
            self.launch(model.url)
        finally:
            model.shutdown()
            model.server_close()
        if len(model.turns) < len(script) + (0 if may_end_early else 1):
            raise RuntimeError(f"only {len(model.turns)} requests came for {len(script)} steps")
        return model

    @abstractmethod
    def launch(self, url: str) -> None:
        """Gives the approvals that `init` leaves to the user, allows the shell, and prompts."""

    @abstractmethod
    def install_plugin(self, folder: Path) -> None:
        """Installs it for the user, with the commands that docs/clients.md gives."""

    @abstractmethod
    def read(self, path: str) -> Call: ...

    @abstractmethod
    def shell(self, line: str) -> Call: ...

    @abstractmethod
    def write(self, path: str, line: str) -> Call:
        """Creates a file of one line."""

    @abstractmethod
    def memory_tool(self, name: str, arguments: Json) -> Call: ...

    def subagent(self) -> list[Reply]:
        """Returns the steps that run a subagent to its end, in a client that tells of one."""
        raise NotImplementedError

    def summary(self) -> list[Reply]:
        """Returns the steps that a compaction uses up."""
        return []
