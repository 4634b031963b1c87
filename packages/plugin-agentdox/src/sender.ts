import type { Connection } from "./connection.js";
import { Delivery, type TurnText } from "./delivery.js";
import { Lane, LaneLost, type QueuedTurn, queueKey } from "./lane.js";
import { isOwnerGone } from "./storage.js";
import type { ContextBlockStore } from "./types.js";

/** Where turns come from: the runtime's feed, or the bridge's `recordTurn`. */
export interface TurnSource {
  /** Moves new turns into the stored queue, and names the lane of each. */
  collect(wake: (lane: string) => void): Promise<void>;
  /** Null if the turn has since been deleted or undone. */
  textOf(turn: QueuedTurn): Promise<TurnText | null>;
  blocksOf(turn: QueuedTurn): ContextBlockStore;
  onSent?(turn: QueuedTurn): void;
}

/** `held`: another sender has the lane, or a write of unknown outcome may yet land. */
export type Attempt = "sent" | "empty" | "held";

/** Sends the oldest turn of a lane. If this rejects, the turn is still queued. */
export async function sendNext(connection: Connection, source: TurnSource, laneId: string): Promise<Attempt> {
  const { settings, storage } = connection;
  const lane = await Lane.read(storage, laneId);
  if (lane.state.heldUntil > Date.now()) return "held";
  const begun = lane.state.progress && (await storage.get(lane.state.progress.key));
  const entry = begun ?? (await storage.scan({ prefix: queueKey(laneId), limit: 1 }))[0];
  if (!entry) return "empty";

  const turn = entry.value as QueuedTurn;
  try {
    const text = await source.textOf(turn);
    const blocks = source.blocksOf(turn);
    if (text) await new Delivery({ ...connection, blocks, lane }, entry.key, turn, text).send();
    lane.note({ heldUntil: 0, progress: null });
    await lane.save(turn.owner, [{ key: entry.key, value: undefined, ifVersion: entry.version }]);
    source.onSent?.(turn);
    return "sent";
  } catch (error) {
    if (error instanceof LaneLost || isOwnerGone(error)) return "held";
    if (lane.isOurs) {
      lane.note({ heldUntil: lane.state.doubt ? Date.now() + settings.settleMs : 0 });
      // If this fails, the stored hold runs out and the next sender reads back.
      await lane.save(turn.owner).catch(() => {});
    }
    throw error;
  }
}
