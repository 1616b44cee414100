// The plugin for OpenCode: the server, the skill, and the hooks that `agi-mcp init` would write.

import { spawnSync } from "node:child_process"
import { existsSync } from "node:fs"
import { dirname, join } from "node:path"
import { fileURLToPath } from "node:url"

import { AgiMcp } from "./hooks.ts"

type Server = { type?: string; command?: string[]; environment?: Record<string, string> }
type Config = { mcp?: Record<string, Server>; skills?: { paths?: string[] } }

const SERVER: Server = { type: "local", command: ["agi-mcp", "serve"], environment: { AGI_MCP_PLUGIN: "1" } }
const SKILLS = fileURLToPath(new URL("../skills", import.meta.url))

/** OpenCode loads a project's plugins from each folder up to the top of the worktree. */
function hasOwnHooks(folder: string, worktree: string): boolean {
  if (existsSync(join(folder, ".opencode/plugins/agi-mcp.ts"))) return true
  const parent = dirname(folder)
  return folder !== worktree && parent !== folder && hasOwnHooks(parent, worktree)
}

async function addServerAndSkill(config: Config) {
  config.mcp = { "agi-mcp": SERVER, ...config.mcp }
  config.skills = { ...config.skills, paths: [...(config.skills?.paths ?? []), SKILLS] }
}

export const AgiMcpPlugin = async ({ directory, worktree }: { directory: string; worktree: string }) => {
  const isMissing = spawnSync("agi-mcp", ["--version"], { stdio: "ignore", windowsHide: true }).error
  if (isMissing) return {}
  const hooks = hasOwnHooks(directory, worktree) ? {} : await AgiMcp({ directory })
  return { ...hooks, config: addServerAndSkill }
}
