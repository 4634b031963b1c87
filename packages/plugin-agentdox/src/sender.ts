import type { PluginStore } from "@vellumai/plugin-api";
import type { Client } from "./client.js";
import { Delivery, type TurnText } from "./delivery.js";
import { Lane, LaneLost, type QueuedTurn, queueKey } from "./lane.js";
import type { Settings } from "./options.js";
import { isOwnerGone } from "./storage.js";
import type { ContextBlockStore } from "./types.js";

export interface SenderParts {
  readonly client: Client;
  readonly settings: Settings;
  readonly storage: PluginStore;
  /** Null if the turn has since been deleted or undone. */
  textOf(turn: QueuedTurn): Promise<TurnText | null>;
  blocksOf(turn: QueuedTurn): ContextBlockStore;
  onSent?(turn: QueuedTurn): void;
}

/** `held`: another sender has the lane, or a write of unknown outcome may yet land. */
export type Attempt = "sent" | "empty" | "held";

/** Sends the oldest turn of a lane. If this rejects, the turn is still queued. */
export async function sendNext(parts: SenderParts, laneId: string): Promise<Attempt> {
  const { client, settings, storage } = parts;
  const lane = await Lane.read(storage, laneId);
  if (lane.state.heldUntil > Date.now()) return "held";
  const begun = lane.state.progress && (await storage.get(lane.state.progress.key));
  const entry = begun ?? (await storage.scan({ prefix: queueKey(laneId), limit: 1 }))[0];
  if (!entry) return "empty";

  const turn = entry.value as QueuedTurn;
  try {
    const text = await parts.textOf(turn);
    const blocks = parts.blocksOf(turn);
    if (text) await new Delivery({ client, settings, blocks, lane }, entry.key, turn, text).send();
    lane.note({ heldUntil: 0, progress: null });
    await lane.save(turn.owner, [{ key: entry.key, value: undefined, ifVersion: entry.version }]);
    parts.onSent?.(turn);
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
