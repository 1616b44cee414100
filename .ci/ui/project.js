// A scratch repository with a home folder of its own, and the real binary run in it.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";

const BINARY = process.env.AGI_MCP_BINARY ?? "agi-mcp";

export class Project {
  #folder = mkdtempSync(join(tmpdir(), "agi-mcp-ui-"));
  /** @type {import("node:child_process").ChildProcess[]} */
  #servers = [];
  root = join(this.#folder, "shop");
  #options = {
    cwd: this.root,
    env: {
      PATH: process.env.PATH,
      HOME: join(this.#folder, "home"),
      GIT_CONFIG_NOSYSTEM: "1",
      AGI_MCP_MODEL: "off",
      // A busy machine must not make a hook fall silent.
      AGI_MCP_HOOK_MS: "60000",
    },
  };

  constructor() {
    mkdirSync(this.root);
    mkdirSync(this.#options.env.HOME);
    this.git("init", "--quiet");
  }

  /** @param {string[]} args */
  git(...args) {
    execFileSync("git", args, this.#options);
  }

  commit(author = "Teammate A") {
    this.git("add", "--all");
    const identity = ["-c", `user.name=${author}`, "-c", "user.email=dev@example.com"];
    this.git(...identity, "commit", "--quiet", "--allow-empty", "--message", "Update the shop");
  }

  /**
   * Writes a file as an editor would.
   * @param {string} path
   * @param {string} content
   */
  write(path, content) {
    mkdirSync(dirname(join(this.root, path)), { recursive: true });
    writeFileSync(join(this.root, path), content);
  }

  /** @param {string} path */
  read(path) {
    return readFileSync(join(this.root, path), "utf8");
  }

  /** @param {string[]} args */
  run(args, input = "") {
    return execFileSync(BINARY, args, { ...this.#options, input, encoding: "utf8", stdio: "pipe" });
  }

  /**
   * Calls a tool as an agent would.
   * @param {string} tool
   * @param {object} args
   * @returns {Record<string, unknown>}
   */
  call(tool, args) {
    return JSON.parse(this.run(["call", tool, JSON.stringify(args)]));
  }

  /**
   * Sends the hook an event of Claude Code's.
   * @param {string} session
   * @param {string} name
   * @param {object} fields
   */
  hook(session, name, fields) {
    const transcript = "/home/dev/.claude/projects/shop/1.jsonl";
    const common = { session_id: session, cwd: this.root, transcript_path: transcript };
    this.run(["hook"], JSON.stringify({ hook_event_name: name, ...common, ...fields }));
  }

  /**
   * Starts the review page, and returns the URL that it prints.
   * @param {string[]} flags
   */
  async serve(...flags) {
    const server = spawn(BINARY, ["ui", "--no-open", ...flags], this.#options);
    this.#servers.push(server);
    for await (const line of createInterface(server.stdout)) {
      return line;
    }
    throw new Error("The review page did not start.");
  }

  async stopServing() {
    for (const server of this.#servers.splice(0)) {
      if (server.kill()) {
        await once(server, "exit");
      }
    }
  }

  async remove() {
    await this.stopServing();
    rmSync(this.#folder, { recursive: true });
  }
}
