import type { RuntimeEvent } from "@vellumai/plugin-api";
import { AgentError } from "../errors/errors.js";
import { isStoredEvent } from "../history/entries.js";
import { NONE } from "../history/plain.js";
import { readLog } from "../history/replay.js";
import type { RunEnd } from "../history/state.js";
import type { Store } from "../store/store.js";
import type { TurnHandle } from "./handle.js";

/** The turns that callers in this process are waiting on. */
export class Waiters {
  readonly #store: Store;
  readonly #isRunningHere: (handle: TurnHandle) => boolean;
  readonly #byConversation = new Map<string, readonly TurnHandle[]>();

  constructor(store: Store, isRunningHere: (handle: TurnHandle) => boolean) {
    this.#store = store;
    this.#isRunningHere = isRunningHere;
  }

  of(conversationId: string): readonly TurnHandle[] {
    return this.#byConversation.get(conversationId) ?? NONE;
  }

  all(): TurnHandle[] {
    return [...this.#byConversation.values()].flat();
  }

  add(handle: TurnHandle): void {
    this.#byConversation.set(handle.conversationId, [...this.of(handle.conversationId), handle]);
  }

  fail(handle: TurnHandle, thrown: unknown): void {
    this.#remove(handle);
    handle.fail(thrown);
  }

  route(event: RuntimeEvent): void {
    const { type, conversationId, turnId } = event;
    const handles = this.#byConversation.get(conversationId as string);
    if (!handles) return;
    for (const handle of handles) {
      if (handle.turnId !== turnId) continue;
      if (type === "text_delta") handle.hear(event);
      else if (handle.see(event)) this.#trySettle(handle);
    }
  }

  /** A run here settles its callers only now, after `turn-end` and once the lease is free. */
  released(conversationId: string): void {
    for (const handle of this.of(conversationId)) this.#trySettle(handle);
  }

  /** Catches callers up on what other processes have logged. */
  async follow(conversationId: string): Promise<void> {
    const handles = this.of(conversationId).filter(
      (handle) => handle.isStored && !this.#isRunningHere(handle),
    );
    if (handles.length === 0) return;
    // The inbox is read first, because a turn moves from there to the log.
    const inbox = await this.#store.inbox.list(conversationId);
    const queued = new Set(inbox.flatMap((item) => (item.kind === "send" ? item.turnId : [])));
    for (const handle of handles) if (!queued.has(handle.turnId)) await this.#catchUp(handle);
  }

  async #catchUp(handle: TurnHandle): Promise<void> {
    const { conversationId, turnId } = handle;
    const entries = await readLog(this.#store, conversationId, { turnId, after: handle.seq });
    for (const entry of entries) if (isStoredEvent(entry)) handle.see(entry);
    if (entries.length > 0) return this.#trySettle(handle);

    const isGone = (await readLog(this.#store, conversationId, { turnId, limit: 1 })).length === 0;
    if (!isGone || this.#isRunningHere(handle)) return;
    this.fail(
      handle,
      new AgentError("conversation_not_found", `Conversation "${conversationId}" was deleted or rewound.`),
    );
  }

  /** Settles a caller with the end that the turn's last run had, and the approvals that still wait. */
  async settleAsWaiting(handle: TurnHandle): Promise<void> {
    const { conversationId, turnId } = handle;
    const approvals = await this.#store.approvals.list({ conversationId });
    // The last answer is in, so the resumed run will give the result.
    if (approvals.length === 0) return;
    const [end] = await readLog(this.#store, conversationId, {
      turnId,
      types: ["turn_completed"],
      reverse: true,
      limit: 1,
    });
    if (end && this.#remove(handle)) handle.settle({ ...(end as RunEnd), approvals });
  }

  #trySettle(handle: TurnHandle): void {
    if (this.#isRunningHere(handle)) return;
    if (handle.end) {
      if (this.#remove(handle)) handle.settle(handle.end);
    } else if (handle.isPartialAnswer) {
      handle.isPartialAnswer = false;
      this.settleAsWaiting(handle).catch((thrown) => this.fail(handle, thrown));
    }
  }

  #remove(handle: TurnHandle): boolean {
    const before = this.of(handle.conversationId);
    const rest = before.filter((other) => other !== handle);
    if (rest.length > 0) this.#byConversation.set(handle.conversationId, rest);
    else this.#byConversation.delete(handle.conversationId);
    return rest.length < before.length;
  }
}
