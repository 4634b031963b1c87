import type { Message } from "@vellumai/plugin-api";
import { isBlank, textBlock, textOf } from "../log/blocks.js";
import { randomId } from "../log/ids.js";
import type { Journal } from "../log/journal.js";
import { frozenCopy } from "../log/plain.js";
import type { RunEnd } from "../log/state.js";
import { isWaiting, type SpawnEntry, type SubagentTask } from "../log/turn.js";
import { performRun } from "../run/lifecycle.js";
import type { Delegation, Run } from "../run/run.js";
import { type Ending, failed, INTERRUPTED, success } from "../run/tools/results.js";
import { POSTPONED } from "../run/tools/suspend.js";
import type { TurnOptions } from "../store/store.js";
import { held } from "./refusals.js";
import type { Scheduler } from "./scheduler.js";

/** Starts a subagent, or picks it up where a crash or an approval left it. */
export async function runSubagent(scheduler: Scheduler, parent: Run, call: Delegation): Promise<Ending> {
  const { childId, callId, task, show } = call;
  const { id: parentId, userId, metadata } = parent.journal.conversation;
  const record = { id: childId, incarnation: randomId(), userId, metadata, parentId };
  await parent.engine.store.conversations.create(record, []);

  let said: readonly Message[] = [];
  const child = scheduler.conversation(childId);
  const runChild = async (journal: Journal): Promise<RunEnd> => {
    const { turn, lastEnd } = journal.state;
    said = journal.state.history.messages;
    if (!turn && lastEnd) return lastEnd;
    const options = turn?.options ?? subagentOptions(parent.options, task);
    const run = child.startRun({ turnId: turn?.id ?? randomId(), options, parent, showParent: show });
    const end = await performRun(run, turn ? undefined : { content: [textBlock(task.prompt)] });
    said = journal.state.history.messages;
    // What could not be stored must be resumed with its parent, not reported to the model as a failure.
    if (journal.failure) parent.journal.fail(journal.failure);
    return end;
  };
  // Whoever holds the parent's lease owns its subagents, so a dead process's lease is not waited for.
  const end = held(childId, await child.withLease(runChild, true));
  parent.log({ type: "subagent_usage", callId, usage: end.usage, steps: parent.limits.steps });
  return subagentEnding(parent, call, end, said);
}

/** A subagent has its parent's options, except for those that the task sets. */
function subagentOptions(parent: TurnOptions, { prompt: _, tools, ...task }: SubagentTask): TurnOptions {
  const { toolChoice: __, ...settings } = parent.settings;
  const own = { callSite: "subagentSpawn", isHiddenPrompt: false, messageKind: null, outputSchema: null };
  return frozenCopy({ ...parent, ...own, ...task, toolNames: tools, settings, resumes: undefined });
}

/** What a subagent's last run means for the call that spawned it. */
function subagentEnding(parent: Run, call: SpawnEntry, end: RunEnd, history: readonly Message[]): Ending {
  const { callId, task } = call;
  const { exitReason, approvals, suspensions = [], output } = end;
  if (isWaiting(exitReason)) return { type: "waiting", calls: [...approvals, ...suspensions] };
  if (output !== undefined) return success(callId, JSON.stringify(output));
  // Some models report beside their last tool call, and then reply with nothing.
  const said = history.map(({ role, content }) => (role === "assistant" ? textOf(content) : ""));
  const text = isBlank(end.text) ? said.filter((each) => !isBlank(each)).join("\n\n") : end.text;
  const isDone = !task.outputSchema && (exitReason === "no_tool_calls" || exitReason === "yield_to_user");
  if (isDone && text) return success(callId, text);
  if (isDone) return failed(callId, "The subagent gave no answer, and its tools may have run.");
  if (parent.signal.aborted) return INTERRUPTED;
  // Told of a failure, the model would have the job started again.
  if (history.at(-1)?.content.some((each) => each.type === "tool_result" && each.content.includes(POSTPONED)))
    return success(callId, `The subagent stopped at a call of its own. ${POSTPONED}`);
  const cause = end.type === "turn_failed" ? end.error.message : (end.refusal ?? exitReason);
  const lastWords = text && ` It last said: ${text}`;
  return failed(callId, `The subagent stopped early (${cause}), and its tools may have run.${lastWords}`);
}
