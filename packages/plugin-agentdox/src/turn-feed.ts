import { randomUUID } from "node:crypto";
import type { FinishedTurn, Host, RunScope, StoreWrite } from "@vellumai/plugin-api";
import { createContextBlockStore } from "./block-store.js";
import type { Connection } from "./connection.js";
import type { TurnText } from "./delivery.js";
import { type QueuedTurn, queueKey } from "./lane.js";
import type { TurnSource } from "./sender.js";
import { type Owner, ofConversation, unlessGone } from "./storage.js";
import { digest } from "./text.js";
import type { Audience, ContextBlockStore } from "./types.js";

const CURSOR = "cursor";
const MARKS = "mark/";
const PAGE = 100;

type Position = { readonly cursor: string | null; readonly queued: number };
type Source = { readonly after: string | null; readonly cursor: string };
type Destination = Pick<QueuedTurn, "scope" | "member">;

export function ownerOf({ conversationId, userId }: Pick<RunScope, "conversationId" | "userId">): Owner {
  return userId === null ? { conversationId } : { conversationId, userId };
}

function markKey({ conversationId, turnId }: Pick<RunScope, "conversationId" | "turnId">): string {
  return MARKS + digest(JSON.stringify([conversationId, turnId]));
}

/**
 * Takes finished turns from `host.turns` to the queue. Only a turn that was marked as it began is taken,
 * so none from before the plugin or from a process without it is sent, and each goes to the scope that
 * it ran under. The queue holds cursors, not text: a turn that is deleted or undone is gone from it too.
 */
export class TurnFeed implements TurnSource {
  constructor(
    private readonly host: Host,
    private readonly connection: Connection,
  ) {}

  /** Jumps to the feed's end unless a marked turn may lie before it, so that history is never paged through. */
  async skipUnmarked(): Promise<void> {
    const { position, version } = await this.#position();
    const { cursor } = await this.host.turns({ fromEnd: true });
    if (cursor === position.cursor) return;
    // Read after the end was, since a turn is marked before it reaches the feed.
    if ((await this.connection.storage.scan({ prefix: MARKS, limit: 1 })).length > 0) return;
    await this.connection.storage.write([
      { key: CURSOR, value: { ...position, cursor }, ifVersion: version },
    ]);
  }

  /** A resumed turn keeps the destination that it began with. */
  async mark(run: RunScope, { scope, user }: Audience, isResumed: boolean): Promise<void> {
    const value: Destination = { scope, member: user };
    await this.connection.storage.write([
      { key: markKey(run), value, ...ownerOf(run), ...(isResumed && { ifVersion: null }) },
    ]);
  }

  async collect(wake: (lane: string) => void): Promise<void> {
    while (!this.connection.client.isClosed) {
      const { position, version } = await this.#position();
      let { cursor, queued } = position;
      const { entries } = await this.host.turns({ after: cursor, limit: PAGE });
      if (entries.length === 0) return;

      const batch: StoreWrite[] = [];
      const lanes: string[] = [];
      for (const entry of entries) {
        const source: Source = { after: cursor, cursor: entry.cursor };
        cursor = entry.cursor;
        const mark = entry.type === "turn" && (await this.connection.storage.get(markKey(entry)));
        if (!mark) continue;
        batch.push({ key: mark.key, value: undefined, ifVersion: mark.version });
        if (!isRecorded(entry)) continue;
        // Not the turn's id, which is used again when a turn is undone and sent once more.
        const id = randomUUID();
        const conversationKey = entry.conversationId;
        const owner = ownerOf(entry);
        const value: QueuedTurn = { id, conversationKey, owner, source, ...(mark.value as Destination) };
        const lane = digest(conversationKey);
        batch.push({ key: queueKey(lane, String(++queued).padStart(16, "0")), value, ...owner });
        lanes.push(lane);
      }
      batch.push({ key: CURSOR, value: { cursor, queued }, ifVersion: version });
      // It fails if another process got there first, or a conversation was deleted meanwhile.
      if (await this.connection.storage.write(batch).catch(unlessGone)) lanes.forEach(wake);
    }
  }

  async textOf({ source }: QueuedTurn): Promise<TurnText | null> {
    const { after, cursor } = source as Source;
    const [turn] = (await this.host.turns({ after, limit: 1 })).entries;
    if (turn?.type !== "turn" || turn.cursor !== cursor) return null;
    const { sentText = turn.userText } = turn;
    // Records come back to the model, so what a hook took out of the prompt must stay out.
    const prompt = sentText.includes(turn.userText) ? turn.userText : sentText;
    const userText = turn.isHidden ? "" : prompt;
    const { assistantText, model, profile } = turn;
    return { title: userText, userText, assistantText, slug: model ?? "", tier: profile ?? "" };
  }

  blocksOf({ conversationKey, owner }: QueuedTurn): ContextBlockStore {
    return createContextBlockStore(ofConversation(this.connection.storage, conversationKey, owner));
  }

  async #position(): Promise<{ position: Position; version: string | null }> {
    const saved = await this.connection.storage.get(CURSOR);
    const position = (saved?.value as Position | undefined) ?? { cursor: null, queued: 0 };
    return { position, version: saved?.version ?? null };
  }
}

/** A prompt that a hook kept from every model is kept from the server too. */
function isRecorded({ callSite, exitReason, model }: FinishedTurn): boolean {
  return callSite === "mainAgent" && !(exitReason === "aborted_by_hook" && model === null);
}
