// Uses the example agent of the official ACP SDK as the worker. Run in a project: BINARY.
// That agent has no model: whatever it is asked, it asks leave for one edit and says how that went.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

interface Reply {
  status: string;
  worker: string;
  result: { content?: string };
  cause?: string;
  warnings?: string[];
}

const [server] = process.argv.slice(2);
const agent = join(import.meta.dirname, "node_modules/@agentclientprotocol/sdk/dist/examples/agent.js");
const home = resolve("user-folder");

function call(tool: string, args: Record<string, unknown>, settings: object = {}): Reply {
  const worker = { type: "acp", command: [process.execPath, agent], ...settings };
  mkdirSync(home, { recursive: true });
  writeFileSync(join(home, "config.json"), JSON.stringify({ worker }));
  const env = { ...process.env, AGI_MCP_HOME: home };
  return JSON.parse(execFileSync(server, ["call", tool, JSON.stringify(args)], { env, encoding: "utf8" }));
}

const refused = call("execute_subagent", { subagent: "explore", task: "Look around" });
assert.deepEqual([refused.status, refused.worker], ["completed", "acp"]);
assert.match(refused.result.content ?? "", /^I understand you prefer not/);
assert.match(refused.warnings?.join() ?? "", /refused `Modifying critical configuration file`/);

// Here its edit is allowed, but its prose is no answer to a step.
const task = { task_id: "interop", description: "Tidy up" };
const prose = call("execute_atlas_task", task, { permissionMode: "bypassPermissions" });
assert.equal(prose.status, "failed");
assert.match(prose.cause ?? "", /holds no JSON.*successfully updated/s);

const late = call("execute_atlas_task", task, { timeoutSeconds: 2 });
assert.match(late.cause ?? "", /time limit/);
console.log("ok: the ACP SDK's example agent");
