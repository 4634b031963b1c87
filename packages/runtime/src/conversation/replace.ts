import type { Journal } from "../log/journal.js";
import { readLog } from "../log/replay.js";
import type { ConversationRecord, SendItem } from "../store/store.js";
import { Cancelled } from "../waiting/cancellation.js";
import { pause } from "../waiting/pause.js";
import { cancelTurn } from "./cancel.js";
import { held, notFound } from "./refusals.js";
import { openingOf, rewind } from "./rewind.js";
import type { Workers } from "./workers.js";

/**
 * Erases a turn and all after it, in the commit that queues the message which takes their place. Gives that
 * commit's last `seq`, or `repeat` if the message has been sent before.
 */
export async function replaceFrom(
  workers: Workers,
  { id, incarnation }: ConversationRecord,
  replaced: string,
  item: SendItem,
  isCancelled: () => boolean,
): Promise<number | "repeat"> {
  const { store, limits } = workers.engine;
  const queued = async (): Promise<string[]> =>
    (await store.inbox.list(id)).flatMap(({ kind, turnId }) => (kind === "send" ? turnId : []));
  const isRepeat = async (): Promise<boolean> =>
    (await queued()).includes(item.turnId) ||
    (item.turnId !== replaced && (await readLog(store, id, { turnId: item.turnId, limit: 1 })).length > 0);
  const swap = async (journal: Journal): Promise<number | "repeat"> => {
    if (journal.lease.incarnation !== incarnation) throw notFound(id);
    if (await isRepeat()) return "repeat";
    await rewind(store, journal, replaced, item);
    return journal.state.lastSeq;
  };

  // A cancelled run has its closing hooks to finish, and a dead process's lease has to expire.
  const deadline = performance.now() + 2 * limits.leaseMs;
  for (let waitMs = 5; ; waitMs = Math.min(waitMs * 2, 200)) {
    if (await isRepeat()) return "repeat";
    await openingOf(store, id, replaced);
    const record = await store.conversations.get(id);
    if (record?.incarnation !== incarnation) throw notFound(id);
    if (isCancelled()) throw new Cancelled();
    const running = record.status === "running" && record.turnId ? [record.turnId] : [];
    for (const turnId of [...(await queued()), ...running]) await cancelTurn(workers, turnId);

    const result = await workers.hold(id, (_, journal) => swap(journal));
    if (result !== "busy" || performance.now() > deadline) return held(id, result);
    await pause(waitMs);
  }
}
