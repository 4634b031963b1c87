import { AgentError } from "../errors/errors.js";
import type { Store } from "../store/store.js";
import type { LogEntry } from "./entries.js";
import { randomId } from "./ids.js";
import type { Journal } from "./journal.js";
import { deepFreeze } from "./plain.js";
import { readLog, replayBefore } from "./replay.js";
import type { Replaced, TurnProgress, Undone } from "./turn.js";

export async function openingOf(store: Store, id: string, turnId: string): Promise<LogEntry> {
  const [opened] = await readLog(store, id, { turnId, types: ["turn_opened"], limit: 1 });
  if (!opened) throw new AgentError("turn_not_found", `Conversation "${id}" has no turn "${turnId}".`);
  return opened;
}

/** Erases a turn and all after it. The journal's state is stale afterwards. */
export async function rewind(store: Store, journal: Journal, turnId: string): Promise<void> {
  const { id } = journal.conversation;
  const { seq } = await openingOf(store, id, turnId);
  const undone = await undoneFrom(store, id, seq);
  for (const item of journal.inbox) if (undone.turnIds.includes(item.turnId)) journal.consume(item);
  journal.discard(undone, { checkpointSeq: await checkpointBefore(store, id, seq) });
  announce(journal, undone.turnIds);
  await journal.flush();
}

/**
 * Gives the journal the state from before a turn, for the message that is to replace it. Nothing is erased
 * until that message has a reply. Undefined if the turn has gone meanwhile.
 */
export async function goBackTo(
  store: Store,
  journal: Journal,
  turnId: string,
): Promise<Replaced | undefined> {
  const { id } = journal.conversation;
  await journal.flush();
  const [opened] = await readLog(store, id, { turnId, types: ["turn_opened"], limit: 1 });
  if (!opened) return undefined;
  const { lastSeq, checkpointSeq } = journal.state;
  const undone = await undoneFrom(store, id, opened.seq);
  journal.restart(await replayBefore(store, id, await checkpointBefore(store, id, opened.seq), opened.seq));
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
export async function reopenFailedTurn(
  store: Store,
  journal: Journal,
  { id }: TurnProgress,
): Promise<string> {
  const { conversation, state } = journal;
  const { seq } = await openingOf(store, conversation.id, id);
  const [prompt] = await readLog(store, conversation.id, {
    after: seq,
    turnId: id,
    types: ["message"],
    limit: 1,
  });
  const isWithdrawn = prompt?.type === "message" && !state.history.hasRequest;
  const turnIds = Object.freeze([id]);
  journal.discard({ fromSeq: state.lastSeq + 1, turnIds, childIds: [] }, { keepAfter: state.lastSeq });
  const { at } = journal.add(journal.idsFor(id), {
    type: "turn_reopened",
    ...(isWithdrawn && { prompt: prompt.message }),
  });
  journal.publish({
    type: "conversation_rewound",
    at,
    conversationId: conversation.id,
    turnIds,
    isResumed: true,
  });
  await journal.flush();
  return id;
}

async function undoneFrom(store: Store, id: string, fromSeq: number): Promise<Undone> {
  const entries = await readLog(store, id, { after: fromSeq - 1, types: ["turn_opened", "spawned"] });
  return {
    fromSeq,
    turnIds: Object.freeze(entries.flatMap((entry) => (entry.type === "turn_opened" ? entry.turnId : []))),
    childIds: entries.flatMap((entry) => (entry.type === "spawned" ? entry.childId : [])),
  };
}

async function checkpointBefore(store: Store, id: string, before: number): Promise<number> {
  const [checkpoint] = await readLog(store, id, { before, types: ["checkpoint"], reverse: true, limit: 1 });
  return checkpoint?.seq ?? 0;
}

function announce(journal: Journal, turnIds: readonly string[]): void {
  // Under an id of its own, so that an undone turn's idempotency key can be used again.
  const { at } = journal.add(journal.idsFor(randomId()), { type: "rewound", turnIds });
  journal.publish({ type: "conversation_rewound", at, conversationId: journal.conversation.id, turnIds });
}
