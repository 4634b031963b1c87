import type { Message, SpawnOptions } from "@vellumai/plugin-api";
import * as z from "zod/mini";
import { assertShape, checked, Malformed, within } from "../../errors/shape.js";
import { isBlank, textOf } from "../../log/blocks.js";
import { frozenCopy } from "../../log/plain.js";
import type { RunEnd } from "../../log/state.js";
import { isWaiting, type SpawnEntry, type SubagentTask } from "../../log/turn.js";
import type { Catalog } from "../../plugins/catalog.js";
import { type CompiledSchema, compileSchema } from "../../plugins/schema.js";
import type { TurnOptions } from "../../store/store.js";
import type { Run } from "../run.js";
import { type Ending, failed, INTERRUPTED, success } from "./results.js";
import { POSTPONED } from "./suspend.js";

const spawnShape = z.strictObject({
  prompt: z.string().check(z.refine((prompt) => !isBlank(prompt), "it is empty")),
  tools: z.optional(z.array(z.string())),
  systemPrompt: z.optional(z.nullable(z.string())),
  modelProfile: z.optional(z.string()),
  output: z.optional(z.unknown()),
} satisfies Record<keyof SpawnOptions, unknown>);

export interface Spawn {
  /** As it is stored. */
  readonly task: SubagentTask;
  readonly outputSchema: CompiledSchema | undefined;
}

export function checkSpawn(run: Run, options: SpawnOptions, offered: Catalog): Spawn {
  return checked("invalid_input", "spawn() was given bad options", () => {
    assertShape(spawnShape, options);
    const { tools, output, ...task } = options;
    within("tools", () => run.plugins.catalog.assertHas(tools));
    const allowed = offered.names.filter((name) => tools?.includes(name) ?? true);
    if (task.modelProfile !== undefined && !run.engine.profiles.find(task.modelProfile)) {
      throw new Malformed(`there is no profile "${task.modelProfile}"`, ["modelProfile"]);
    }
    const showsAllTools = tools ? true : run.options.showsAllTools;
    const outputSchema = output === undefined ? undefined : within("output", () => compileSchema(output));
    const stored = { ...task, tools: allowed, showsAllTools, outputSchema: outputSchema?.json };
    return { task: frozenCopy(stored), outputSchema };
  });
}

/** A subagent has its parent's options, except for those that the task sets. */
export function subagentOptions(
  { resumes: ___, ...parent }: TurnOptions,
  { prompt: _, tools, ...task }: SubagentTask,
): TurnOptions {
  const { toolChoice: __, ...settings } = parent.settings;
  const own = { callSite: "subagentSpawn", isHiddenPrompt: false, messageKind: null, outputSchema: null };
  return Object.freeze({ ...parent, ...own, ...task, toolNames: tools, settings: Object.freeze(settings) });
}

/** What a subagent's last run means for the call that spawned it. */
export function subagentEnding(
  { callId, task }: SpawnEntry,
  end: RunEnd,
  history: readonly Message[],
  parent: AbortSignal,
): Ending {
  const { exitReason, approvals, suspensions = [], output } = end;
  if (isWaiting(exitReason)) return { type: "waiting", calls: [...approvals, ...suspensions] };
  if (output !== undefined) return success(callId, JSON.stringify(output));
  // Some models report beside their last tool call, and then reply with nothing.
  const said = history.map(({ role, content }) => (role === "assistant" ? textOf(content) : ""));
  const text = isBlank(end.text) ? said.filter((each) => !isBlank(each)).join("\n\n") : end.text;
  if (!task.outputSchema && (exitReason === "no_tool_calls" || exitReason === "yield_to_user")) {
    return text
      ? success(callId, text)
      : failed(callId, "The subagent gave no answer, and its tools may have run.");
  }
  if (parent.aborted) return INTERRUPTED;
  // Told of a failure, the model would have the job started again.
  if (history.at(-1)?.content.some((each) => each.type === "tool_result" && each.content.includes(POSTPONED)))
    return success(callId, `The subagent stopped at a call of its own. ${POSTPONED}`);
  const cause = end.type === "turn_failed" ? end.error.message : (end.refusal ?? exitReason);
  return failed(
    callId,
    `The subagent stopped early (${cause}), and its tools may have run.${text && ` It last said: ${text}`}`,
  );
}
