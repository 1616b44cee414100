"""How each client is started, and how its model calls its tools."""

from rig.clients.base import Client
from rig.clients.claude import Claude
from rig.clients.codex import Codex
from rig.clients.gemini import Gemini
from rig.clients.opencode import OpenCode

CLIENTS: dict[str, type[Client]] = {kind.name: kind for kind in (Claude, Codex, Gemini, OpenCode)}
