// Written by `agi-mcp init`, which keeps it up to date. To keep changes of your own, remove this line.
//
// OpenCode has plugins and no hooks. This one hands each event to `agi-mcp hook`, and passes its
// answer on to the model. Where the program is missing or fails, the conversation just goes on.

import { spawn } from "node:child_process"

/** The hook ends itself after a second. This is for one that cannot even start. */
const TIMEOUT_MS = 20_000

type Answer = { context?: string; refusal?: string }
type ToolCall = { sessionID: string; callID: string; tool: string; args?: unknown }
type Part = { id: string; sessionID: string; messageID: string; type: string; text?: string; synthetic?: boolean }
type ToolPart = ToolCall & { type: string; state?: { status: string; input?: unknown; error?: string } }
type BusEvent = { type: string; properties?: { sessionID?: string; part?: ToolPart } }

/** Resolves to what the hook prints. */
function runHook(event: object, cwd: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const json = JSON.stringify(event)
    const child = spawn("agi-mcp", ["hook"], { cwd, timeout: TIMEOUT_MS, stdio: ["pipe", "pipe", "ignore"], windowsHide: true })
    let printed = ""
    child.on("error", reject)
    child.on("close", () => resolve(printed))
    child.stdout.setEncoding("utf8").on("data", (text: string) => (printed += text))
    child.stdin.on("error", reject).end(json)
  })
}

export const AgiMcp = async ({ directory }: { directory: string }) => {
  /** The sessions that have had no message yet. A subagent has a session of its own. */
  const created = new Set<string>()
  /** The briefing of each session that was compacted. No message follows that could carry it. */
  const briefings = new Map<string, Promise<Answer>>()
  /** The calls that a guard refused. OpenCode reports them as failed, though they never ran. */
  const refused = new Set<string>()

  async function ask(name: string, input: object, output: object = {}): Promise<Answer> {
    try {
      const printed = await runHook({ opencode: name, cwd: directory, input, output }, directory)
      return { ...JSON.parse(printed) }
    } catch {
      return {}
    }
  }

  return {
    "chat.message": async (input: { sessionID: string }, output: { parts: Part[] }) => {
      const last = output.parts.at(-1)
      if (!last) return
      const parts = output.parts.filter((part) => part.type === "text" && !part.synthetic)
      const start = created.delete(input.sessionID) ? await ask("session.created", input) : {}
      const prompt = await ask("chat.message", input, { parts })
      const context = [start.context, prompt.context].filter(Boolean).join("\n")
      if (!context) return
      // The model reads a synthetic part, and the screen does not show it. Parts are sorted by id.
      const { id, sessionID, messageID } = last
      output.parts.push({ id: `${id}m`, sessionID, messageID, type: "text", text: context, synthetic: true })
    },

    "tool.execute.before": async (input: ToolCall, output: object) => {
      const { refusal } = await ask("tool.execute.before", input, output)
      if (!refusal) return
      refused.add(input.callID)
      throw new Error(refusal)
    },

    "tool.execute.after": async (input: ToolCall, output?: { output?: unknown; metadata?: { exit?: unknown } }) => {
      // The result of an MCP tool has no text to add to.
      if (typeof output?.output !== "string") return
      const result = { output: output.output, metadata: { exit: output.metadata?.exit } }
      const { context } = await ask("tool.execute.after", input, result)
      if (context) output.output += `\n\n${context}`
    },

    "experimental.chat.system.transform": async ({ sessionID = "" }: { sessionID?: string }, output: { system: string[] }) => {
      const briefing = await briefings.get(sessionID)
      if (briefing?.context) output.system.push(briefing.context)
    },

    event: async ({ event }: { event: BusEvent }) => {
      const { sessionID, part } = event.properties ?? {}
      if (event.type === "session.created" && sessionID) {
        created.add(sessionID)
      } else if (event.type === "session.compacted" && sessionID) {
        briefings.set(sessionID, ask(event.type, { sessionID }))
      } else if (part?.type === "tool" && part.state?.status === "error" && !refused.delete(part.callID)) {
        const input = { sessionID: part.sessionID, callID: part.callID, tool: part.tool, args: part.state.input }
        await ask("tool.execute.error", input, { error: part.state.error })
      }
    },
  }
}
