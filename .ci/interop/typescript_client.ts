// Drives the server with the official TypeScript client. Run in a project: BINARY legacy|modern.

import assert from "node:assert/strict";
import { appendFileSync, readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

interface Reply {
  success: boolean;
  content?: string;
  error?: { code: string; message: string };
}

const NOTEPAD_FILE = ".agi-mcp/notepad.md";
const NOTEPAD_URI = "agi-mcp:///notepad.md";
const [server, era] = process.argv.slice(2);

async function call(client: Client, name: string, args: Record<string, unknown>): Promise<Reply> {
  const result = await client.callTool({ name, arguments: args });
  const [block] = result.content;
  assert(block.type === "text");
  const reply: Reply = JSON.parse(block.text);
  assert.deepEqual(result.structuredContent, reply);
  assert.equal(result.isError ?? false, !reply.success);
  return reply;
}

async function notepadResource(client: Client): Promise<string> {
  const [content] = (await client.readResource({ uri: NOTEPAD_URI })).contents;
  assert("text" in content);
  return content.text;
}

async function checkTools(client: Client): Promise<void> {
  const { tools } = await client.listTools();
  for (const name of ["notepad_read", "project_memory_write", "state_get_status"]) {
    assert(tools.some((tool) => tool.name === name), `${name} is not listed`);
  }

  const content = "Café opens at 9 ☕";
  assert((await call(client, "notepad_write_working", { content })).success);
  assert((await call(client, "notepad_read", { section: "working" })).content?.includes(content));
  assert(readFileSync(NOTEPAD_FILE, "utf8").includes(content));

  const refused = await call(client, "notepad_read", { section: "no-such-section" });
  assert.equal(refused.error?.code, "INVALID_PARAMS");
  await assert.rejects(client.callTool({ name: "no_such_tool" }), { code: -32602 });
}

async function checkOutsideEdit(client: Client): Promise<void> {
  const { resources } = await client.listResources();
  assert(resources.some((resource) => resource.uri === NOTEPAD_URI));
  assert.equal(await notepadResource(client), readFileSync(NOTEPAD_FILE, "utf8"));

  const notice = Promise.withResolvers<string>();
  client.setNotificationHandler("notifications/resources/updated", ({ params }) =>
    notice.resolve(params.uri),
  );
  if (era === "modern") {
    await client.listen({ resourceSubscriptions: [NOTEPAD_URI] });
  } else {
    await client.subscribeResource({ uri: NOTEPAD_URI });
  }
  const typed = "Typed in an editor";
  appendFileSync(NOTEPAD_FILE, `\n${typed}\n`);
  const deadline = setTimeout(20_000, "no notice came", { ref: false });
  assert.equal(await Promise.race([notice.promise, deadline]), NOTEPAD_URI);
  assert((await notepadResource(client)).includes(typed));
  assert((await call(client, "notepad_read", { section: "manual" })).content?.includes(typed));
}

const client = new Client(
  { name: "interop", version: "1" },
  era === "modern" ? { versionNegotiation: { mode: "auto" } } : {},
);
await client.connect(new StdioClientTransport({ command: server, args: ["serve"] }));
try {
  assert.equal(client.getProtocolEra(), era);
  assert.match(client.getInstructions() ?? "", /notepad/);
  // Before any write, so that the notice can only be of the outside edit.
  await checkOutsideEdit(client);
  await checkTools(client);
  console.log(`ok: TypeScript client, ${client.getNegotiatedProtocolVersion()}`);
} finally {
  await client.close();
}
