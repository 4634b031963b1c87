import type { LoadProblem } from "@vellumai/loader";
import type { TapeEntry } from "@vellumai/plugin-tape";
import { playTape, type ReplayReport } from "@vellumai/testing";
import { defaultPlugins } from "../default-plugins.js";
import type { Invocation } from "./invocation.js";
import { terminalLogger } from "./terminal/logger.js";
import { defaultsFor, workspacePlugins } from "./workspace/plugins.js";

/** What these do depends on files, servers and memories that are not on a tape, so their edits are repeated. */
const OUTSIDE = {
  workspace: false,
  mcp: false,
  skills: false,
  memory: false,
  agentdox: false,
  schedule: false,
} as const;

/** Plays a tape against the plugins and permissions that the flags and the workspace give now. */
export async function replayNow(tape: readonly TapeEntry[], invocation: Invocation): Promise<ReplayReport> {
  const problems: LoadProblem[] = [];
  const plugins = await workspacePlugins(invocation.workspace, (problem) => problems.push(problem));
  const defaults = { ...(await defaultsFor(invocation)), ...OUTSIDE, otel: false };
  return playTape(tape, {
    plugins: [...(await defaultPlugins({ defaults, plugins })), ...plugins],
    fromTape: [...Object.keys(OUTSIDE), "surroundings"],
    problems,
    logger: terminalLogger(),
  });
}
