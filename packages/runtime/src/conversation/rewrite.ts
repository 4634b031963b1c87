import { budgetOf } from "../compaction/budget.js";
import { compactBySummary } from "../compaction/compact.js";
import { AgentError } from "../errors/errors.js";
import type { LogEntry } from "../history/entries.js";
import { randomId } from "../history/ids.js";
import type { Journal } from "../history/journal.js";
import { readLog } from "../history/replay.js";
import type { SendItem, Store } from "../store/store.js";
import { onAbort } from "../waiting/cancellation.js";
import { subagentError } from "./refusals.js";
import { DEFAULT_TURN_OPTIONS } from "./send-options.js";
import type { Worker } from "./worker.js";

/** Summarises the whole model history, between turns. */
export async function compactNow(
  store: Store,
  worker: Worker,
  journal: Journal,
  { instructions, signal }: { instructions?: string; signal?: AbortSignal },
): Promise<boolean> {
  const { conversation, state } = journal;
  if (state.turn) {
    throw new AgentError(
      "conversation_busy",
      `Conversation "${conversation.id}" has an unfinished turn. Resume or cancel it first.`,
    );
  }
  // Hooks get the last turn's context, and the summary goes to the model that it chose.
  const [last] = await readLog(store, conversation.id, { types: ["turn_opened"], reverse: true, limit: 1 });
  const options = last?.type === "turn_opened" ? last.options : DEFAULT_TURN_OPTIONS;
  return worker.within(journal, randomId(), options, null, async (run) => {
    const unlink = onAbort(signal, () => run.abort());
    try {
      await run.loadSystemPrompt();
      return await compactBySummary(run, {
        trigger: "manual",
        tailTokens: null,
        limit: budgetOf(run).limit,
        instructions,
      });
    } finally {
      unlink();
    }
  });
}

export async function openingOf(store: Store, id: string, turnId: string): Promise<LogEntry> {
  const [opened] = await readLog(store, id, { turnId, types: ["turn_opened"], limit: 1 });
  if (!opened) throw new AgentError("turn_not_found", `Conversation "${id}" has no turn "${turnId}".`);
  return opened;
}

/** Erases a turn and all after it. The journal's state is stale afterwards, and must not be kept. */
export async function rewind(
  store: Store,
  journal: Journal,
  turnId: string,
  replacement?: SendItem,
): Promise<void> {
  const { id, parentId } = journal.conversation;
  if (parentId !== null) throw subagentError(id, parentId);
  const opened = await openingOf(store, id, turnId);

  const undone = await readLog(store, id, { after: opened.seq - 1, types: ["turn_opened", "spawned"] });
  const turnIds = Object.freeze(
    undone.flatMap((entry) => (entry.type === "turn_opened" ? entry.turnId : [])),
  );
  const childIds = undone.flatMap((entry) => (entry.type === "spawned" ? entry.childId : []));
  const [checkpoint] = await readLog(store, id, {
    before: opened.seq,
    types: ["checkpoint"],
    reverse: true,
    limit: 1,
  });

  for (const item of journal.inbox) if (turnIds.includes(item.turnId)) journal.consume(item);
  journal.discard({ fromSeq: opened.seq, turnIds, childIds }, checkpoint?.seq ?? 0);
  // Under an id of its own, so that an undone turn's idempotency key can be used again.
  const { at } = journal.add(journal.idsFor(randomId()), { type: "rewound", turnIds });
  journal.publish({ type: "conversation_rewound", at, conversationId: id, turnIds });
  if (replacement) journal.enqueue(replacement);
  await journal.flush();
}
