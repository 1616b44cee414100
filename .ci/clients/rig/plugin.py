"""The conversations of a client that has installed the plugin folder."""

import shutil
from collections.abc import Callable
from pathlib import Path

from rig.clients.base import Client
from rig.scenarios import (
    EVERY_CLIENT,
    FACT,
    FIX,
    LESSON,
    PRIORITY,
    Claims,
    added,
    doctor,
    set_up,
    write_code,
)

PLUGIN = Path(__file__).resolve().parents[3] / "plugin"
SKILL = "project-memory"
INSTRUCTIONS = "Pass workingDirectory only"
GUARD = "Deploy only from the pipeline"
SAVED = "The staging port is 6543"


def install(client: Client) -> None:
    """Installs a copy, so that the plugin can need nothing else of the checkout."""
    client.install_plugin(shutil.copytree(PLUGIN, client.scratch.folder / "plugin"))


def said_once(client: Client, guard: str) -> Claims:
    """Holds a conversation that meets each kind of hook, and the server."""
    scratch = client.scratch
    scratch.run("agi-mcp", "remember", "--guard", guard, "--command", "touch deployed", GUARD)
    install(client)
    model = client.converse(
        [
            client.read(str(scratch.project / "src/db.py")),
            client.shell(f"sh {scratch.project}/migrate.sh"),
            client.shell("touch deployed"),
            client.memory_tool("remember", {"text": SAVED}),
        ]
    )
    first = model.turns[0]
    yield "the briefing arrives once", first.count(FACT) == 1
    copies = 2 if client.name == "gemini" else 1
    yield f"the Priority Context arrives {copies} time(s)", first.count(PRIORITY) == copies
    # Codex shows the model nothing of a server until it searches.
    if client.name != "codex":
        yield "there is one server", first.count(INSTRUCTIONS) == 1
    yield "the skill is offered", SKILL in first
    yield "a lesson arrives once", added(model, 0, LESSON) == 1
    yield "an error brings its fix once", added(model, 1, FIX) == 1
    yield "a guard stops a command", not (scratch.cwd / "deployed").exists()
    yield "its reason arrives once", added(model, 2, GUARD) == 1
    yield "`remember` is saved", SAVED in scratch.run("agi-mcp", "list")
    yield "`doctor` has heard from both", doctor(client) == {"server": "ok", "hook": "ok"}


def plugin_in_subfolder(client: Client) -> Claims:
    set_up(client, with_client=False)
    client.scratch.cwd = client.scratch.project / "src"
    yield from said_once(client, "once")
    yield "the subfolder gets no store", not (client.scratch.cwd / ".agi-mcp").exists()


def plugin_beside_init(client: Client) -> Claims:
    set_up(client)
    yield from said_once(client, "always")


def plugin_without_store(client: Client) -> Claims:
    scratch = client.scratch
    write_code(scratch)
    install(client)
    before = scratch.run("git", "status", "--porcelain", "--ignored")
    script = [client.read("src/db.py"), client.memory_tool("remember", {"text": SAVED})]
    model = client.converse(list(script), may_end_early=True)
    first = model.turns[0]
    yield "the plugin is loaded", SKILL in first
    yield "no tool or instruction arrives", "get_briefing" not in first
    yield "the conversation goes on", added(model, 0, "PORT = 5432") > 0
    if client.name == "gemini":
        log = (scratch.folder / "log.txt").read_text()
        yield "the server does not pass for broken", "MCP issues" not in log
    after = scratch.run("git", "status", "--porcelain", "--ignored")
    ours = [".agi-mcp", ".cache/agi-mcp", ".local/*/agi-mcp"]
    made = [path for name in ours for path in scratch.home.glob(name)]
    made += scratch.project.rglob("*agi-mcp*")
    yield "nothing is created", after == before and not made


def plugin_without_program(client: Client) -> Claims:
    set_up(client, with_client=False)
    install(client)
    (client.scratch.folder / "bin/agi-mcp").unlink()
    model = client.converse([client.shell("cat src/db.py")])
    yield "the conversation goes on", added(model, 0, "PORT = 5432") > 0
    yield "no hook says anything", added(model, 0, "agi-mcp") == 0 and FACT not in model.turns[0]


SCENARIOS: dict[Callable[[Client], Claims], tuple[str, ...]] = {
    plugin_in_subfolder: EVERY_CLIENT,
    plugin_beside_init: EVERY_CLIENT,
    plugin_without_store: EVERY_CLIENT,
    plugin_without_program: EVERY_CLIENT,
}
