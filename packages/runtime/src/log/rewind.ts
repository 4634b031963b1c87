import { AgentError } from "../errors/errors.js";
import { randomId } from "./ids.js";
import type { Journal } from "./journal.js";
import { deepFreeze } from "./plain.js";
import { findEntry, readLog, replay } from "./replay.js";
import type { Replaced } from "./turn.js";

export function turnNotFound(id: string, turnId: string): AgentError {
  return new AgentError("turn_not_found", `Conversation "${id}" has no turn "${turnId}".`);
}

/** Erases a turn and all after it. The journal's state is stale afterwards. */
export async function rewind(journal: Journal, turnId: string): Promise<void> {
  const undone = await undoneWith(journal, turnId);
  if (!undone) throw turnNotFound(journal.conversation.id, turnId);
  for (const item of journal.inbox) if (undone.turnIds.includes(item.turnId)) journal.consume(item);
  journal.discard(undone, { checkpointSeq: undone.checkpointSeq });
  announce(journal, undone.turnIds);
  await journal.flush();
}

/**
 * Gives the journal the state from before a turn, for the message that is to replace it. Nothing is erased
 * until that message has a reply. Undefined if the turn has gone meanwhile.
 */
export async function goBackTo(journal: Journal, turnId: string): Promise<Replaced | undefined> {
  await journal.flush();
  const undone = await undoneWith(journal, turnId);
  if (!undone) return undefined;
  const { lastSeq, checkpointSeq } = journal.state;
  const before = { lastSeq: undone.fromSeq - 1, checkpointSeq: undone.checkpointSeq };
  journal.restart(await replay(journal.store, { id: journal.conversation.id, ...before }));
  return deepFreeze({ ...undone, toSeq: lastSeq, checkpointSeq });
}

/** The replacing turn has its first reply, so the turns that it replaces go with the next commit. */
export function eraseReplaced(journal: Journal, replaced: Replaced): void {
  journal.discard(replaced, { keepAfter: replaced.toSeq });
  announce(journal, replaced.turnIds);
}

/** The replacing turn has ended with no reply, so all that it has stored goes, and the turns before it stay. */
export function eraseReplacement(journal: Journal, { toSeq, checkpointSeq }: Replaced): void {
  journal.discard({ fromSeq: toSeq + 1, turnIds: [], childIds: [] }, { checkpointSeq });
}

/** Makes a failed turn the unfinished one again, and takes it out of the feed until it ends anew. */
export async function reopenFailedTurn(journal: Journal, turnId: string): Promise<void> {
  const { store, state } = journal;
  const { conversationId } = journal.lease;
  const said = state.history.hasRequest
    ? null
    : await findEntry(store, conversationId, "message", { turnId });
  const turnIds = Object.freeze([turnId]);
  journal.discard({ fromSeq: state.lastSeq + 1, turnIds, childIds: [] }, { keepAfter: state.lastSeq });
  const { at } = journal.add(journal.idsFor(turnId), { type: "turn_reopened", prompt: said?.message });
  journal.publish({ type: "conversation_rewound", at, conversationId, turnIds, isResumed: true });
  await journal.flush();
}

/** What goes if the turn is undone, and the last checkpoint that stays. Undefined if there is no such turn. */
async function undoneWith(journal: Journal, turnId: string): Promise<Omit<Replaced, "toSeq"> | undefined> {
  const { store } = journal;
  const { id } = journal.conversation;
  const fromSeq = (await findEntry(store, id, "turn_opened", { turnId }))?.seq;
  if (fromSeq === undefined) return undefined;
  const entries = await readLog(store, id, { after: fromSeq - 1, types: ["turn_opened", "spawned"] });
  return {
    fromSeq,
    turnIds: Object.freeze(entries.flatMap((entry) => (entry.type === "turn_opened" ? entry.turnId : []))),
    childIds: entries.flatMap((entry) => (entry.type === "spawned" ? entry.childId : [])),
    checkpointSeq: (await findEntry(store, id, "checkpoint", { before: fromSeq, reverse: true }))?.seq ?? 0,
  };
}

function announce(journal: Journal, turnIds: readonly string[]): void {
  // Under an id of its own, so that an undone turn's idempotency key can be used again.
  const { at } = journal.add(journal.idsFor(randomId()), { type: "rewound", turnIds });
  journal.publish({ type: "conversation_rewound", at, conversationId: journal.conversation.id, turnIds });
}
