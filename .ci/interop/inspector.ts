// Has the Inspector check every tool's schema for portability. Run in a project: BINARY ERA.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";

const [server, era] = process.argv.slice(2);
const options = ["--method", "tools/list", "--strict", "--protocol-era", era, "--format", "json"];
const run = spawnSync("mcp-inspector", ["--cli", server, ...options], { encoding: "utf8" });

assert.ifError(run.error);
assert.equal(run.status, 0, run.stderr);
// The exit code counts only errors. A warning is a schema that some client mishandles.
assert.equal(run.stderr, "");
const tools: { name: string }[] = JSON.parse(run.stdout).result.tools;
assert(tools.some((tool) => tool.name === "notepad_read"));
console.log(`ok: Inspector --strict, ${era}, ${tools.length} tools`);
