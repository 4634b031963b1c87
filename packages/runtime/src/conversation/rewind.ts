import { AgentError } from "../errors/errors.js";
import type { LogEntry } from "../log/entries.js";
import { randomId } from "../log/ids.js";
import type { Journal } from "../log/journal.js";
import { readLog } from "../log/replay.js";
import type { SendItem, Store } from "../store/store.js";
import { subagentError } from "./refusals.js";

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
