import { randomUUID } from "node:crypto";
import * as z from "zod/mini";
import type { Connection } from "./connection.js";
import type { TurnText } from "./delivery.js";
import { Fragments } from "./fragments.js";
import { laneKey, type QueuedTurn, queueKey } from "./lane.js";
import { parse } from "./options.js";
import { Outbox } from "./outbox.js";
import type { TurnSource } from "./sender.js";
import { entriesOf } from "./storage.js";
import { digest } from "./text.js";
import type { ContextBlockStore, TurnRecord } from "./types.js";

/** Roughly what a queued turn costs beside its text. */
const TURN_OVERHEAD_BYTES = 500;

const text = z._default(z.string("must be a string"), "");
const turnRecord = z.object({
  scope: text,
  harnessId: text,
  title: text,
  userText: text,
  assistantText: text,
  slug: text,
  tier: text,
  conversationKey: z.string("must be a string"),
  turnEnded: z.boolean("must be true or false"),
});

interface RecorderParts extends Connection {
  readonly maxQueueBytes: number;
  /** False if `storage` is this process's memory, where a turn counts against the limit until it is sent. */
  readonly isDurable: boolean;
  readonly blocks: ContextBlockStore;
}

/** Takes turns from `recordTurn` to the outbox. */
export class Recorder implements TurnSource {
  readonly outbox: Outbox;
  readonly #fragments = new Fragments((turn) => this.#accept(turn));
  readonly #unstored = new Map<string, QueuedTurn>();
  #bytes = 0;
  #position = 0;

  constructor(private readonly parts: RecorderParts) {
    this.outbox = new Outbox(parts, this);
  }

  record(record: TurnRecord): void {
    const turn = parse(turnRecord, record, "record");
    if (turn.scope !== "") this.#fragments.add(turn);
  }

  async forget(conversationKey: string): Promise<void> {
    const { storage } = this.parts;
    const lane = digest(conversationKey);
    this.#fragments.take(conversationKey);
    await this.outbox.look();
    for await (const { key, value, version } of entriesOf(storage, queueKey(lane))) {
      const isRemoved = await storage.write([{ key, value: undefined, ifVersion: version }]);
      if (isRemoved) this.onSent(value as QueuedTurn);
    }
    await storage.write([{ key: laneKey(lane), value: undefined }]);
  }

  /** Turns accepted a moment ago still go to the storage, for the next bridge to send. */
  async close(): Promise<void> {
    await this.outbox.close();
    await this.collect(() => {}).catch((error) => this.parts.warn("Turns were lost at closing", error));
  }

  #accept(record: TurnRecord): void {
    const { conversationKey, scope, harnessId: member, title, userText, assistantText, slug, tier } = record;
    const source: TurnText = { title, userText, assistantText, slug, tier };
    const turn: QueuedTurn = { id: randomUUID(), conversationKey, scope, member, owner: {}, source };
    if (this.#bytes + bytesOf(turn) > this.parts.maxQueueBytes) {
      this.parts.warn(
        "A turn was dropped: the queue is at maxQueueBytes. Raise it, or give the bridge a storage",
      );
      return;
    }
    this.#bytes += bytesOf(turn);
    // Rises within this process even if the clock steps back, and follows the clock between processes.
    this.#position = Math.max(this.#position + 1, Date.now() * 1000);
    this.#unstored.set(queueKey(digest(conversationKey), `${this.#position}-${turn.id}`), turn);
    void this.outbox.look();
  }

  async collect(wake: (lane: string) => void): Promise<void> {
    this.#fragments.finishAbandoned();
    const batch = [...this.#unstored];
    if (batch.length === 0) return;
    await this.parts.storage.write(batch.map(([key, value]) => ({ key, value })));
    for (const [key, turn] of batch) {
      this.#unstored.delete(key);
      if (this.parts.isDurable) this.#bytes -= bytesOf(turn);
      wake(digest(turn.conversationKey));
    }
  }

  async textOf(turn: QueuedTurn): Promise<TurnText> {
    return turn.source as TurnText;
  }

  blocksOf(): ContextBlockStore {
    return this.parts.blocks;
  }

  onSent(turn: QueuedTurn): void {
    if (!this.parts.isDurable) this.#bytes -= bytesOf(turn);
  }
}

function bytesOf({ source }: QueuedTurn): number {
  const texts = Object.values(source as TurnText);
  return texts.reduce((sum, value) => sum + Buffer.byteLength(value), TURN_OVERHEAD_BYTES);
}
