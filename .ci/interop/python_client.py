"""Drives the server with the official Python SDK. Run in a project: BINARY legacy|modern."""

import json
import sys
import warnings
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any

import anyio
from mcp import Client, StdioServerParameters
from mcp.client import IncomingMessage
from mcp_types import ResourceUpdatedNotification, TextContent, TextResourceContents
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

NOTEPAD_FILE = Path(".agi-mcp/notepad.md")
NOTEPAD_URI = "agi-mcp:///notepad.md"


async def call(client: Client, name: str, **arguments: object) -> dict[str, Any]:
    result = await client.call_tool(name, arguments)
    block = result.content[0]
    assert isinstance(block, TextContent)
    reply: dict[str, Any] = json.loads(block.text)
    assert result.structured_content == reply
    assert bool(result.is_error) != reply["success"]
    return reply


async def notepad_resource(client: Client) -> str:
    content = (await client.read_resource(NOTEPAD_URI)).contents[0]
    assert isinstance(content, TextResourceContents)
    return content.text


async def check_tools(client: Client) -> None:
    names = {tool.name for tool in (await client.list_tools()).tools}
    assert {"notepad_read", "project_memory_write", "state_get_status"} <= names, names

    stack = ["Python", "Qdrant ☕"]
    written = await call(client, "project_memory_write", memory={"techStack": stack}, merge=True)
    assert written["success"], written
    assert (await call(client, "project_memory_read", section="techStack"))["memory"] == stack
    assert json.loads(Path(written["file"]).read_bytes())["techStack"] == stack

    refused = await call(client, "state_read", mode="no-such-mode")
    assert refused["error"]["code"] == "INVALID_PARAMS", refused


async def check_outside_edit(client: Client, is_modern: bool, noticed: anyio.Event) -> None:
    assert NOTEPAD_URI in {str(it.uri) for it in (await client.list_resources()).resources}
    assert await notepad_resource(client) == NOTEPAD_FILE.read_text("utf-8")

    typed = "Saved by renaming, as editors do"
    async with AsyncExitStack() as subscription:
        if is_modern:
            await subscription.enter_async_context(
                client.listen(resource_subscriptions=[NOTEPAD_URI])
            )
        else:
            # The SDK calls this deprecated, but the legacy era has no other way.
            with warnings.catch_warnings(action="ignore"):
                await client.subscribe_resource(NOTEPAD_URI)
        draft = NOTEPAD_FILE.with_suffix(".md~")
        draft.write_text(f"{NOTEPAD_FILE.read_text('utf-8')}\n{typed}\n", "utf-8")
        draft.replace(NOTEPAD_FILE)
        with anyio.fail_after(20):
            await noticed.wait()
    assert typed in await notepad_resource(client)
    assert typed in (await call(client, "notepad_read", section="manual"))["content"]


async def main(server: str, era: str) -> None:
    is_modern = era == "modern"
    noticed = anyio.Event()

    async def on_message(message: IncomingMessage) -> None:
        if isinstance(message, ResourceUpdatedNotification) and message.params.uri == NOTEPAD_URI:
            noticed.set()

    async with Client(
        StdioServerParameters(command=server, args=["serve"]),
        mode="auto" if is_modern else "legacy",
        message_handler=on_message,
    ) as client:
        assert (client.protocol_version in MODERN_PROTOCOL_VERSIONS) == is_modern
        assert "notepad" in (client.instructions or "")
        # Before any write, so that the notice can only be of the outside edit.
        await check_outside_edit(client, is_modern, noticed)
        await check_tools(client)
        print(f"ok: Python SDK, {client.protocol_version}")


if __name__ == "__main__":
    anyio.run(main, sys.argv[1], sys.argv[2])
