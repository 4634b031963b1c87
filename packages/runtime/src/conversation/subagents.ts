import { textBlock } from "../log/blocks.js";
import { randomId } from "../log/ids.js";
import type { Journal } from "../log/journal.js";
import type { RunEnd } from "../log/state.js";
import { performRun } from "../run/lifecycle.js";
import type { Delegation, Run } from "../run/run.js";
import type { Ending } from "../run/tools/results.js";
import { subagentEnding, subagentOptions } from "../run/tools/spawn.js";
import { held } from "./refusals.js";
import type { Worker } from "./worker.js";

type Hold = (
  conversationId: string,
  work: (worker: Worker, journal: Journal) => Promise<RunEnd>,
  force: boolean,
) => Promise<RunEnd | "busy" | "missing">;

/** Starts a subagent, or picks it up where a crash or an approval left it. */
export async function runSubagent(hold: Hold, parent: Run, call: Delegation): Promise<Ending> {
  const { childId, callId, task, show } = call;
  const { id: parentId, userId, metadata } = parent.journal.conversation;
  await parent.engine.store.conversations.create(
    { id: childId, incarnation: randomId(), userId, metadata, parentId },
    [],
  );

  const runChild = async (worker: Worker, journal: Journal): Promise<RunEnd> => {
    const { turn, lastEnd } = journal.state;
    if (!turn && lastEnd) return lastEnd;
    const options = turn?.options ?? subagentOptions(parent.options, task);
    const prompt = turn ? null : [textBlock(task.prompt)];
    const end = await worker.withRun(journal, turn?.id ?? randomId(), options, parent, (run) => {
      run.showParent = show;
      return performRun(run, prompt);
    });
    // What could not be stored must be resumed with its parent, not reported to the model as a failure.
    if (journal.failure) parent.journal.failure ??= journal.failure;
    return end;
  };
  // Whoever holds the parent's lease owns its subagents, so a dead process's lease is not waited for.
  const end = held(childId, await hold(childId, runChild, true));
  parent.log({ type: "subagent_usage", callId, usage: end.usage });
  return subagentEnding(callId, end, parent.signal);
}
