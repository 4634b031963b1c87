import type { Journal } from "../log/journal.js";
import { findEntry, readLog } from "../log/replay.js";
import { turnNotFound } from "../log/rewind.js";
import { pause, throwIfCancelled } from "../waiting/cancellation.js";
import { cancelTurn } from "./cancel.js";
import { queuedTurnIds } from "./inbox.js";
import { held, notFound, refusal } from "./refusals.js";
import type { Scheduler } from "./scheduler.js";
import type { NewMessage } from "./send-options.js";

/**
 * Cancels the conversation's unfinished turns, and queues a message that is to replace an earlier one. That
 * takes the lease, since the two may have one id. Gives the log's last `seq`, or `duplicate` if it was sent before.
 */
export async function queueReplacement(
  scheduler: Scheduler,
  message: NewMessage,
): Promise<number | "duplicate"> {
  const { store, limits } = scheduler.engine;
  const { conversation, item, lastTurnId, signal } = message;
  const { id, incarnation } = conversation;
  const { turnId, replaces = "" } = item;
  const queued = (): Promise<string[]> => queuedTurnIds(store, id);
  const hasOpened = async (turnId: string): Promise<boolean> =>
    (await findEntry(store, id, "turn_opened", { turnId })) !== undefined;
  const isRepeat = async (): Promise<boolean> =>
    (await queued()).includes(turnId) || (turnId !== replaces && hasOpened(turnId));
  let seen: string[] | undefined;
  const refuseUnseen = async (): Promise<void> => {
    if (lastTurnId === undefined) return;
    // The inbox is read first, because a turn moves from there to the log.
    const waiting = await queued();
    const started = await readLog(store, id, { types: ["turn_started"], reverse: true, limit: 1 });
    const latest = [...started.map((entry) => entry.turnId), ...waiting];
    seen ??= latest.at(-1) === lastTurnId ? latest : [];
    if (latest.every((each) => seen?.includes(each))) return;
    throw refusal("conversation_changed", id, `has a turn after "${lastTurnId}".`);
  };
  const enqueue = async (journal: Journal): Promise<number | "duplicate" | "busy"> => {
    if (journal.lease.incarnation !== incarnation) throw notFound(id);
    if (await isRepeat()) return "duplicate";
    if (journal.state.turn || journal.inbox.length > 0) return "busy";
    await refuseUnseen();
    journal.enqueue(item);
    await journal.flush();
    return journal.state.lastSeq;
  };

  // A cancelled run has its closing hooks to finish, and a dead process's lease has to expire.
  const deadline = performance.now() + 2 * limits.leaseMs;
  for (let waitMs = 5; ; waitMs = Math.min(waitMs * 2, 200)) {
    if (await isRepeat()) return "duplicate";
    if (!(await hasOpened(replaces))) throw turnNotFound(id, replaces);
    const record = await store.conversations.get(id);
    if (record?.incarnation !== incarnation) throw notFound(id);
    throwIfCancelled(signal);
    await refuseUnseen();
    for (const each of (await queued()).concat(record.turnId ?? [])) await cancelTurn(scheduler, each);

    const result = await scheduler.conversation(id).withLease(enqueue);
    if (result !== "busy" || performance.now() > deadline) return held(id, result);
    await pause(waitMs);
  }
}
