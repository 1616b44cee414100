// A made-up project with something for every screen to show.

/** @import { Project } from "./project.js" */

const POOL = `import { Pool } from "pg";

export function connect(url: string) {
  return new Pool({
    connectionString: url,
    max: 10,
    idleTimeoutMillis: 30_000,
  });
}
`;

const PRICE = `export function total(lines: Line[]): number {
  return lines.reduce((sum, line) => sum + line.cents * line.count, 0);
}
`;

/**
 * Writes a memory's file as a person would.
 * @param {Project} project
 * @param {number} id
 * @param {string} fields
 * @param {string} text
 */
export function typeMemory(project, id, fields, text) {
  project.write(`.agi-mcp/memories/memory-${id}.md`, `---\nid: ${id}\n${fields}\n---\n${text}\n`);
}

/**
 * Adds one item of each common kind to the review, and returns the id of the stale memory.
 * @param {Project} project
 */
export function addProblems(project) {
  project.write("src/db.ts", POOL);
  const { id } = project.call("remember", {
    text: "The pool has **10** connections, which is all that staging allows.",
    files: ["src/db.ts#connect"],
    tags: ["db"],
  });
  const topic = "topic: Where sessions are kept";
  typeMemory(
    project,
    100000000011,
    `time: 2026-03-02\n${topic}`,
    "Sessions live in Redis, and expire after a day.",
  );
  typeMemory(
    project,
    100000000013,
    "time: 2026-02-10",
    "Run the migrations before you seed the test database.",
  );
  project.commit();
  typeMemory(
    project,
    100000000012,
    `time: 2026-03-09\n${topic}`,
    "We moved them to signed cookies. Redis is only a cache now.",
  );
  typeMemory(
    project,
    100000000014,
    "time: 2026-02-24",
    "Always run the migrations before you seed the test database.",
  );
  project.commit("Teammate B");
  project.call("remember", {
    text: "This repo uses pnpm. Run `pnpm add` instead.",
    commands: ["npm install"],
    guard: "always",
  });
  project.write("src/db.ts", POOL.replace("max: 10", "max: Number(env.POOL_SIZE)"));
  return id;
}

/**
 * Returns the id of a memory that has code, links, a predecessor and an earlier version.
 * @param {Project} project
 */
export function addKnowledge(project) {
  project.write("src/price.ts", PRICE);
  project.call("remember", { text: "Prices are floats, in euros.", topic: "money" });
  project.call("remember", {
    text: "Tax is added at checkout, to the total; see [[money]].",
    topic: "tax",
    tags: ["billing"],
  });
  const { id } = project.call("remember", {
    text: "Money is in cents.",
    topic: "money",
    tags: ["billing", "convention"],
    files: ["src/price.ts#total"],
    errors: ["amount must be an integer"],
  });
  const text =
    "Money is in **whole cents**, never floats.\n\n- Round once, after [[tax]].\n- Format with `formatPrice`.";
  project.call("update_memory", { id, text });
  project.call("remember", { text: "My database runs on port 5544.", scope: "private" });
  project.call("notepad_write_priority", {
    content: "The release is on Friday. Do not touch the payment provider's client.",
  });
  project.call("notepad_write_working", {
    content: "The flaky test is `cart.spec.ts`, and only on CI.",
  });
  project.call("notepad_write_manual", {
    content: "Deploys go through #releases. Ask before noon.",
  });
  project.call("project_memory_add_directive", {
    directive: "Write the failing test first.",
    priority: "high",
    context: "bug fixes",
  });
  project.call("project_memory_add_note", {
    category: "testing",
    content: "End-to-end tests need `docker compose up`.",
  });
  const build = { test: "pnpm test", lint: "pnpm lint" };
  project.call("project_memory_write", {
    merge: true,
    memory: { techStack: ["TypeScript", "Postgres"], build },
  });
  return id;
}

/** @param {Project} project */
export function addWork(project) {
  project.call("set_goal", { goal: "Bring checkout under 300 ms", priority: 8 });
  const { runId } = project.call("execute_atlas_task", {
    task_id: "checkout",
    description: "Find what makes checkout slow",
  });
  const analyze = { complexity: "medium", requirements: ["The slowest query is known"] };
  const breakdown = { subtasks: ["Profile the queries", "Add the missing index"] };
  project.call("submit_step", { run_id: runId, result: { analyze, breakdown } });
  project.call("state_write", {
    mode: "ralph",
    active: true,
    iteration: 3,
    current_phase: "profiling",
  });
  const hypotheses = ["The orders table lacks an index", "The payment provider is slow to answer"];
  const evidence = [
    {
      hypothesis: "H1",
      stance: "supports",
      text: "EXPLAIN shows a sequential scan of 2 million rows",
      strength: 0.9,
    },
    { hypothesis: "H1", stance: "supports", text: "It got slower as orders grew" },
    { hypothesis: "H2", stance: "contradicts", text: "The provider answers in 40 ms" },
  ];
  project.call("asr_got_query", {
    query: "Why is checkout slow?",
    parameters: { hypotheses, evidence },
  });
}

/** @param {Project} project */
export function addConversations(project) {
  const read = { tool_name: "Read", tool_input: { file_path: `${project.root}/src/price.ts` } };
  project.hook("7f3a91c2", "SessionStart", { source: "startup" });
  project.hook("c04e55b8", "SessionStart", { source: "startup" });
  project.hook("c04e55b8", "PreToolUse", read);
  project.hook("c04e55b8", "PostToolUse", { ...read, tool_response: {} });
  project.hook("c04e55b8", "PreToolUse", {
    tool_name: "Bash",
    tool_input: { command: "npm install zod" },
  });
}
