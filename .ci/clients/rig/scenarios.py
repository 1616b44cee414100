"""The conversations, and what the recorded requests must show.

A scenario is a function in `SCENARIOS`. It gets a client with an empty project, and yields each
claim with whether it holds. Each conversation costs some seconds, so one makes many claims.
"""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace

from rig.clients.base import Client
from rig.clients.codex import Codex
from rig.model import MockModel, Reply
from rig.scratch import Scratch, write

Claims = Iterator[tuple[str, bool]]

FACT = "The mascot is a heron"
PRIORITY = "Never deploy on Fridays"
LESSON = "The pool must be closed before a fork"
FIX = "Start the database with make services"
POINTER = "This project keeps its memory in"
STORED = (FACT, PRIORITY, LESSON, FIX)


def write_code(scratch: Scratch) -> None:
    write(scratch.project / "src/db.py", "PORT = 5432\n")
    write(scratch.project / "src/colors.py", "SKY = 'blue'\n")
    write(scratch.project / "migrate.sh", "echo connect ECONNREFUSED 127.0.0.1:5432 >&2\nexit 1\n")
    # With this file, Claude Code does not read AGENTS.md.
    write(scratch.project / "CLAUDE.md", "Be brief.\n")


def set_up(client: Client, with_client: bool = True) -> None:
    """Makes a small project with memories, as a user would."""
    scratch = client.scratch
    write_code(scratch)
    scratch.run("agi-mcp", "init", *(["--client", client.name, "--allow"] if with_client else []))
    scratch.run("agi-mcp", "remember", FACT)
    scratch.run("agi-mcp", "remember", "--file", "src/db.py", LESSON)
    scratch.run("agi-mcp", "remember", "--error", "ECONNREFUSED 127.0.0.1:5432", FIX)
    scratch.run("agi-mcp", "call", "notepad_write_priority", json.dumps({"content": PRIORITY}))
    scratch.run("git", "add", ".")
    scratch.run("git", "commit", "--quiet", "--message", "Start")


def added(model: MockModel, step: int, text: str) -> int:
    """Returns how many copies of `text` the script's step at that index brought."""
    return model.turns[step + 1].count(text) - model.turns[step].count(text)


def doctor(client: Client) -> dict[str, str]:
    """Returns the status of each of the client's checks."""
    report = json.loads(client.scratch.run("agi-mcp", "doctor", "--json", check=False))
    (checks,) = (each["checks"] for each in report["clients"] if each["client"] == client.name)
    return {check["name"]: check["status"] for check in checks}


def memory(client: Client) -> Claims:
    set_up(client)
    saved, urgent = "The staging port is 6543", "Freeze until Monday"
    model = client.converse(
        [
            client.read("src/colors.py"),
            client.read("src/db.py"),
            client.read("src/db.py"),
            client.shell("sh migrate.sh"),
            client.memory_tool("remember", {"text": saved}),
            client.memory_tool("notepad_write_priority", {"content": urgent}),
        ]
    )
    first = model.turns[0]
    yield "the briefing arrives", first.count(FACT) == 1
    # In Gemini CLI, only the copy in the instructions outlives a compaction.
    copies = 2 if client.name == "gemini" else 1
    yield f"the Priority Context arrives {copies} time(s)", first.count(PRIORITY) == copies
    yield "the pointer arrives", first.count(POINTER) == 1
    if client.name == "claude":
        loaded = [tool["name"] for tool in json.loads(first)["tools"] if "agi-mcp" in tool["name"]]
        yield "the five core tools load at once", len(loaded) == 5
    is_silent = all(added(model, 0, text) == 0 for text in STORED)
    yield "an unrelated read brings nothing", added(model, 0, "SKY") > 0 and is_silent
    yield "a lesson arrives after its file is read", added(model, 1, LESSON) == 1
    yield "and only once", added(model, 2, LESSON) == 0
    yield "an error brings its fix", added(model, 3, FIX) == 1
    listed = client.scratch.run("agi-mcp", "list")
    yield "`remember` is saved", saved in listed
    yield "a tool that replaces is allowed", urgent in listed
    changed = client.scratch.run("git", "status", "--short", "--", ":!.agi-mcp")
    yield "the client has changed none of its files", changed == ""
    yield "`doctor` has heard from both", doctor(client) == {"server": "ok", "hook": "ok"}


def guards(client: Client) -> Claims:
    set_up(client)
    scratch = client.scratch
    once, always = "Deploy only from the pipeline", "Generated code is not edited"
    write(scratch.project / "deploy.sh", "echo ran >> deployed.txt\necho shipped-$((6 * 7))\n")
    scratch.run("agi-mcp", "remember", "--guard", "once", "--command", "sh deploy.sh", once)
    scratch.run("agi-mcp", "remember", "--guard", "always", "--file", "src/*_gen.py", always)
    deploy, generate = client.shell("sh deploy.sh"), client.write("src/api_gen.py", "X = 1")
    model = client.converse([deploy, deploy, generate, generate, client.write("src/api.py", "X")])
    record = scratch.project / "deployed.txt"
    runs = record.read_text().count("ran") if record.exists() else 0
    yield "a refused command does not run", added(model, 0, "shipped-42") == 0 and runs < 2
    yield "the model gets the reason", added(model, 0, once) == 1
    yield "a repeat of a `once` passes", added(model, 1, "shipped-42") > 0 and runs == 1
    yield "an `always` refuses each try", all(added(model, step, always) == 1 for step in (2, 3))
    yield "its file is not written", not (scratch.project / "src/api_gen.py").exists()
    yield "another file is", (scratch.project / "src/api.py").exists()


def workers(client: Client) -> Claims:
    set_up(client)
    task = {"task_id": "shed", "description": "Paint the shed"}
    client.converse([client.memory_tool("execute_atlas_task", task)], may_end_early=True)

    def has_task() -> bool:
        command = ("agi-mcp", "call", "get_atlas_history", '{"task_id": "shed"}')
        return bool(json.loads(client.scratch.run(*command, check=False)).get("count"))

    yield "`--allow` leaves out a tool that can start a worker", not has_task()
    client.scratch.run("agi-mcp", "call", "execute_atlas_task", json.dumps(task))
    yield "the same call would have left a trace", has_task()


def subagent(client: Client) -> Claims:
    set_up(client)
    model = client.converse(client.subagent())
    first = next(iter(model.subagent_turns), "")
    yield "a subagent is briefed", first.count(FACT) == 1
    yield "it has the Priority Context", PRIORITY in first


def compaction(client: Client) -> Claims:
    set_up(client)
    read, idle = client.read("src/db.py"), client.shell("true")
    script: list[Reply] = [read, idle, replace(idle, tokens=990_000), *client.summary(), read]
    model = client.converse(script)
    last = len(script) - 1
    yield "the context was compacted", "PORT = 5432" not in model.turns[last]
    yield "the briefing is there after it", FACT in model.turns[last]
    yield "a lesson arrives again", added(model, last, LESSON) == 1


def unapproved_hooks(client: Client) -> Claims:
    assert isinstance(client, Codex)
    set_up(client)
    client.are_hooks_approved = False
    model = client.converse([])
    yield "no briefing arrives", FACT not in model.turns[0]
    yield "`doctor` says so", doctor(client) == {"server": "ok", "hook": "problem"}


def missing_program(client: Client) -> Claims:
    set_up(client)
    (client.scratch.folder / "bin/agi-mcp").unlink()
    model = client.converse([client.read("src/db.py")])
    yield "a teammate without agi-mcp works on", added(model, 0, "PORT = 5432") > 0


EVERY_CLIENT = ("claude", "codex", "gemini", "opencode")
# Gemini CLI has no event for a subagent's start, or for the end of a compaction.
BUT_GEMINI = ("claude", "codex", "opencode")

SCENARIOS: dict[Callable[[Client], Claims], tuple[str, ...]] = {
    memory: EVERY_CLIENT,
    guards: EVERY_CLIENT,
    workers: EVERY_CLIENT,
    subagent: BUT_GEMINI,
    compaction: BUT_GEMINI,
    unapproved_hooks: ("codex",),
    missing_program: ("opencode",),
}
