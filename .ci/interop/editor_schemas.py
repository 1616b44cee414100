"""Checks the store's JSON files against their `$schema`, as an editor does.

Run in a project: BINARY.
"""

import json
import subprocess
import sys
from pathlib import Path

from jsonschema import Draft7Validator  # type: ignore[import-untyped]

STORE = Path(".agi-mcp")
MISTAKES: dict[str, list[dict[str, object]]] = {
    "config.json": [{"workingMemoryDays": 0}, {"workingMemory": "private"}, {"modes": [1]}],
    "project-memory.json": [{"directives": [{"directive": "Test", "priority": "urgent"}]}],
}


def main(server: str) -> None:
    Path("Cargo.toml").write_text('[package]\nname = "app"\n')
    for arguments in (
        ["init"],
        ["call", "project_memory_add_note", '{"category": "build", "content": "Needs protoc"}'],
        ["call", "project_memory_add_directive", '{"directive": "Test first", "priority": "high"}'],
    ):
        subprocess.run([server, *arguments], check=True, stdout=subprocess.DEVNULL)

    for name, mistakes in MISTAKES.items():
        document = json.loads((STORE / name).read_bytes())
        schema = json.loads((STORE / document["$schema"]).read_bytes())
        Draft7Validator.check_schema(schema)
        validator = Draft7Validator(schema)
        validator.validate(document)
        for mistake in mistakes:
            assert not validator.is_valid(document | mistake), mistake
    print("ok: editor schemas")


if __name__ == "__main__":
    main(sys.argv[1])
