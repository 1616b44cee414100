// Runs the official conformance suite against `serve --http`. Run in a project: BINARY ERA.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

// The suite's other scenarios call tools, resources and prompts that only its own test server has.
const both = [
  "tools-list",
  "resources-list",
  "prompts-list",
  "dns-rebinding-protection",
  "server-sse-multiple-streams",
];
const eras: Record<string, { version: string; scenarios: string[] }> = {
  legacy: {
    version: "2025-11-25",
    scenarios: [...both, "server-initialize", "server-session-lifecycle", "ping"],
  },
  modern: {
    version: "2026-07-28",
    scenarios: [
      ...both,
      "caching",
      "http-header-validation",
      "sep-2164-resource-not-found",
      "server-stateless",
    ],
  },
};

const [binary, era] = process.argv.slice(2);
const { version, scenarios } = eras[era];
const server = spawn(binary, ["serve", "--http", "0"], { stdio: ["ignore", "inherit", "pipe"] });
try {
  const [greeting]: string[] = await once(createInterface(server.stderr), "line");
  const url = greeting.match(/http:\S+$/)?.[0];
  assert(url, greeting);
  const options = ["--url", url, "--spec-version", version];
  options.push("--expected-failures", `${import.meta.dirname}/conformance-excused.yaml`);
  for (const scenario of scenarios) {
    const run = spawnSync("conformance", ["server", ...options, "--scenario", scenario], {
      encoding: "utf8",
    });
    assert.ifError(run.error);
    assert.equal(run.status, 0, run.stdout + run.stderr);
    // A scenario that skipped all its checks would exit with 0 too.
    const tally = run.stdout.match(/Passed: [1-9].*/)?.[0];
    assert(tally, run.stdout);
    console.log(`ok: conformance, ${era}, ${scenario}. ${tally}`);
  }
} finally {
  server.kill();
}
