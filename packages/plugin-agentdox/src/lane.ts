import { randomUUID } from "node:crypto";
import type { Json, PluginStore, StoreWrite } from "@vellumai/plugin-api";
import type { Owner } from "./storage.js";

/** A queue entry. Its key is `queue/<lane>/<position>`, and a conversation has one lane. */
export type QueuedTurn = {
  /** Unique: the refs of its messages are made from it. */
  readonly id: string;
  readonly conversationKey: string;
  readonly scope: string;
  readonly member: string;
  readonly owner: Owner;
  /** Its text, or where to find it. */
  readonly source: Json;
};

export type OpenSession = {
  readonly id: string;
  /** The scope and member that it is for; null once it is unfit for any. */
  readonly target: string | null;
  readonly messages: number;
  readonly bytes: number;
};

/** How far the turn under `key` has got: `offset` characters into its first or second side. */
export type Progress = {
  readonly key: string;
  readonly side: number;
  readonly offset: number;
  readonly partChars: number;
};

/** A write whose outcome is not known, with the mark by which to find it. */
export type Doubt =
  | { readonly kind: "session"; readonly mark: string; readonly scope: string; readonly target: string }
  | { readonly kind: "message"; readonly mark: string; readonly next: Progress };

export type LaneState = {
  /** Until then a write may still land, so nobody else may act. */
  readonly heldUntil: number;
  readonly writer: string;
  readonly savedAt: number;
  readonly session: OpenSession | null;
  readonly progress: Progress | null;
  readonly doubt: Doubt | null;
};

const IDLE: LaneState = { heldUntil: 0, writer: "", savedAt: 0, session: null, progress: null, doubt: null };

/** Another sender took the lane, or its conversation was deleted. */
export class LaneLost extends Error {}

export function queueKey(lane: string, position = ""): string {
  return `queue/${lane}/${position}`;
}

export function laneKey(lane: string): string {
  return `lane/${lane}`;
}

/** A conversation's sending state. Every save is a compare-and-set, so only one sender gets anywhere. */
export class Lane {
  readonly #writer = randomUUID();

  private constructor(
    private readonly storage: PluginStore,
    private readonly key: string,
    public state: LaneState,
    private version: string | null,
  ) {}

  static async read(storage: PluginStore, id: string): Promise<Lane> {
    const entry = await storage.get(laneKey(id));
    return new Lane(storage, laneKey(id), (entry?.value as LaneState) ?? IDLE, entry?.version ?? null);
  }

  /** Whether this sender has claimed the lane. */
  get isOurs(): boolean {
    return this.state.writer === this.#writer;
  }

  /** Changes the state in memory. It is stored by the next `save`. */
  note(change: Partial<LaneState>): void {
    this.state = { ...this.state, ...change };
  }

  async save(owner: Owner, also: readonly StoreWrite[] = []): Promise<void> {
    const { storage, key } = this;
    this.note({ writer: this.#writer, savedAt: Date.now() });
    const write = { key, value: this.state, ifVersion: this.version, ...owner };
    const saved = (await storage.write([write, ...also])) ? await storage.get(key) : undefined;
    if (!saved || (saved.value as LaneState).writer !== this.#writer) throw new LaneLost();
    this.version = saved.version;
  }
}
