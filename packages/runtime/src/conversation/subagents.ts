import type { Message } from "@vellumai/plugin-api";
import { textBlock } from "../log/blocks.js";
import { randomId } from "../log/ids.js";
import type { Journal } from "../log/journal.js";
import type { RunEnd } from "../log/state.js";
import { performRun } from "../run/lifecycle.js";
import type { Delegation, Run } from "../run/run.js";
import type { Ending } from "../run/tools/results.js";
import { subagentEnding, subagentOptions } from "../run/tools/spawn.js";
import type { Conversation } from "./conversation.js";
import { held } from "./refusals.js";
import type { Scheduler } from "./scheduler.js";

/** Starts a subagent, or picks it up where a crash or an approval left it. */
export async function runSubagent(scheduler: Scheduler, parent: Run, call: Delegation): Promise<Ending> {
  const { childId, callId, task, show } = call;
  const { id: parentId, userId, metadata } = parent.journal.conversation;
  await parent.engine.store.conversations.create(
    { id: childId, incarnation: randomId(), userId, metadata, parentId },
    [],
  );

  let said: readonly Message[] = [];
  const runChild = async (journal: Journal, child: Conversation): Promise<RunEnd> => {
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
  const end = held(childId, await scheduler.withLease(childId, runChild, true));
  parent.log({ type: "subagent_usage", callId, usage: end.usage, steps: parent.limits.steps });
  return subagentEnding(call, end, said, parent.signal);
}
