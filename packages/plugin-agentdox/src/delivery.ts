import { randomUUID } from "node:crypto";
import { failedAs, isSessionGone, RequestError, type Session } from "./client.js";
import type { Connection } from "./connection.js";
import type { Doubt, Lane, OpenSession, Progress, QueuedTurn } from "./lane.js";
import { askOf, digest, startOf } from "./text.js";
import type { ContextBlockStore, TurnRecord } from "./types.js";

export type TurnText = Pick<TurnRecord, "title" | "userText" | "assistantText" | "slug" | "tier">;

/** JSON takes six bytes a character at worst, and the server takes 1 MiB. */
const PART_CHARS = 160_000;
const MIN_PART_CHARS = 500;
const MAX_TITLE_CHARS = 80;
/** A read-back shows only a session's first 1,000 messages, and must be quick to download. */
const FULL_BETWEEN_TURNS = { messages: 900, bytes: 4 * 2 ** 20 };
const FULL_WITHIN_TURN = { messages: 980, bytes: 8 * 2 ** 20 };

/** Sends one turn. The protocol has no idempotent write, so each is noted in the lane before it is made. */
export class Delivery {
  readonly #target: string;
  readonly #start: Progress;

  constructor(
    private readonly parts: Connection & { blocks: ContextBlockStore; lane: Lane },
    key: string,
    private readonly turn: QueuedTurn,
    private readonly text: TurnText,
  ) {
    this.#target = digest(JSON.stringify([turn.scope, turn.member]));
    this.#start = { key, side: 0, offset: 0, partChars: PART_CHARS };
  }

  async send(): Promise<void> {
    const { lane, settings } = this.parts;
    const sides = [this.text.userText, this.text.assistantText].map((side) =>
      settings.redact(side).toWellFormed(),
    );
    await this.#readBack();
    if (lane.state.progress?.key !== this.#start.key) lane.note({ progress: this.#start });

    for (let at = this.#progress; at.side < sides.length; at = this.#progress) {
      const rest = (sides[at.side] as string).slice(at.offset);
      const part = startOf(rest, at.partChars);
      const next =
        part.length < rest.length
          ? { ...at, offset: at.offset + part.length }
          : { ...at, side: at.side + 1, offset: 0 };
      if (part.trim() === "") lane.note({ progress: next });
      else await this.#append(await this.#session(), part, next);
    }
  }

  get #progress(): Progress {
    return this.parts.lane.state.progress ?? this.#start;
  }

  /** Learns what became of a write whose reply was lost. The lane was held long enough for it to land. */
  async #readBack(): Promise<void> {
    const { client, lane } = this.parts;
    const { doubt, session } = lane.state;
    if (doubt?.kind === "session") {
      const found = (await client.newestSessions(doubt.scope)).find(({ title }) =>
        title.endsWith(doubt.mark),
      );
      if (found) lane.note({ session: { id: found.id, target: doubt.target, messages: 0, bytes: 0 } });
    } else if (doubt && session) {
      const read = await client.readSession(session.id);
      if (read) lane.note({ session: { ...session, ...sizeOf(read) } });
      else this.#startOver(session);
      if (read?.messages.some(({ refs }) => refs?.includes(doubt.mark))) lane.note({ progress: doubt.next });
    }
    lane.note({ doubt: null });
  }

  async #session(): Promise<OpenSession> {
    const { blocks, lane } = this.parts;
    const { conversationKey, scope, owner } = this.turn;
    const bound = await blocks.sessionFor(conversationKey);
    let { session } = lane.state;
    if (bound !== null && bound !== session?.id && session?.messages !== 0) {
      session = await this.#adopt(bound);
    }
    if (!session || !this.#fits(session)) session = await this.#open();
    lane.note({ session });
    if (bound !== session.id) {
      await lane.save(owner);
      await blocks.bindSession(conversationKey, scope, session.id);
    }
    return session;
  }

  #fits({ target, messages, bytes }: OpenSession): boolean {
    const { side, offset } = this.#progress;
    const isUnderWay = offset > 0 || (side > 0 && this.text.userText !== "");
    const full = isUnderWay ? FULL_WITHIN_TURN : FULL_BETWEEN_TURNS;
    return target === this.#target && messages < full.messages && bytes < full.bytes;
  }

  /** A session that someone else bound is used only if it is this scope's and no other member's. */
  async #adopt(id: string): Promise<OpenSession | null> {
    const read = await this.parts.client.readSession(id);
    const refs = read?.messages.flatMap((message) => message.refs ?? []) ?? [];
    const isForeign = refs.some((ref) => ref.startsWith("user:") && ref !== `user:${this.turn.member}`);
    return read?.scope === this.turn.scope && !isForeign
      ? { id, target: this.#target, ...sizeOf(read) }
      : null;
  }

  async #open(): Promise<OpenSession> {
    const { client, settings } = this.parts;
    const { scope } = this.turn;
    const mark = `[${randomUUID().slice(-12)}]`;
    const ask = askOf(settings.redact(this.text.title || this.text.userText), MAX_TITLE_CHARS);
    const { id } = await this.#write({ kind: "session", mark, scope, target: this.#target }, (deadline) =>
      client.createSession(scope, `${ask} ${mark}`.trimStart(), deadline),
    );
    return { id, target: this.#target, messages: 0, bytes: 0 };
  }

  async #append(session: OpenSession, content: string, next: Progress): Promise<void> {
    const { client, lane } = this.parts;
    const at = this.#progress;
    const role = at.side === 0 ? "user" : "assistant";
    const mark = `msg:${this.turn.id}:${role}:${at.offset}`;
    const author = role === "assistant" ? { model: this.text.slug, tier: this.text.tier } : {};
    const labels = Object.entries({ user: this.turn.member, ...author }).filter(([, value]) => value);
    const refs = [...labels.map((label) => label.join(":")), mark];
    try {
      await this.#write({ kind: "message", mark, next }, (deadline) =>
        client.append(session.id, { role, content, refs }, deadline),
      );
      const size = { messages: session.messages + 1, bytes: session.bytes + bytesOf(content) };
      lane.note({ session: { ...session, ...size }, progress: next });
    } catch (error) {
      if (failedAs(error, 413) && content.length > MIN_PART_CHARS) {
        lane.note({ progress: { ...at, partChars: content.length >> 1 } });
      } else if (isSessionGone(error)) {
        this.#startOver(session);
        // Retried after a wait, so that a server which loses every session cannot cause a busy loop.
        throw error;
      } else throw error;
    }
  }

  /** The session was deleted, and whatever it had of this turn with it. */
  #startOver(session: OpenSession): void {
    this.parts.lane.note({ session: { ...session, target: null }, progress: this.#start });
  }

  async #write<Reply>(doubt: Doubt, request: (deadline: number) => Promise<Reply>): Promise<Reply> {
    const { lane, settings } = this.parts;
    const deadline = Date.now() + settings.timeoutMs;
    lane.note({ doubt, heldUntil: deadline + settings.settleMs });
    await lane.save(this.turn.owner);
    try {
      const reply = await request(deadline);
      lane.note({ doubt: null });
      return reply;
    } catch (error) {
      if (error instanceof RequestError && !error.mayHaveLanded) lane.note({ doubt: null });
      throw error;
    }
  }
}

function bytesOf(content: string): number {
  return Buffer.byteLength(JSON.stringify(content));
}

function sizeOf({ messages }: Session): Pick<OpenSession, "messages" | "bytes"> {
  return {
    messages: messages.length,
    bytes: messages.reduce((sum, { content }) => sum + bytesOf(content), 0),
  };
}
