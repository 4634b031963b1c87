import type { RuntimeEvent } from "@vellumai/plugin-api";
import { AgentError } from "../errors/errors.js";
import { isStoredEvent } from "../log/entries.js";
import { readLog } from "../log/replay.js";
import type { RunEnd } from "../log/state.js";
import type { Store } from "../store/store.js";
import type { TurnHandle } from "./handle.js";

/** Those in this process who wait on one conversation's turns. */
export class Callers {
  /** The turn that is running here. Its callers are settled only once that run has let go. */
  runningTurnId: string | null = null;
  readonly #store: Store;
  readonly #conversationId: string;
  readonly #byTurn = new Map<string, readonly TurnHandle[]>();

  constructor(store: Store, conversationId: string) {
    this.#store = store;
    this.#conversationId = conversationId;
  }

  /** How many turns are waited on. */
  get size(): number {
    return this.#byTurn.size;
  }

  of(turnId: string | undefined): readonly TurnHandle[] {
    return this.#byTurn.get(turnId as string) ?? [];
  }

  all(): TurnHandle[] {
    return [...this.#byTurn.values()].flat();
  }

  add(handle: TurnHandle): void {
    this.#byTurn.set(handle.turnId, [...this.of(handle.turnId), handle]);
  }

  failAll(thrown: unknown): void {
    for (const handle of this.all()) this.fail(handle, thrown);
  }

  fail(handle: TurnHandle, thrown: unknown): void {
    this.remove(handle);
    handle.fail(thrown);
  }

  route(event: RuntimeEvent): void {
    for (const handle of this.of(event.turnId)) if (handle.see(event)) this.#trySettle(handle);
  }

  /** Takes another process's event. `previous` is the `seq` of the turn's stored event before it, if known. */
  receive(event: RuntimeEvent, previous: number | undefined): void {
    for (const handle of this.of(event.turnId)) {
      handle.heardAt = performance.now();
      // If the log cannot be read now, the next look at it gives this event too.
      handle.relay.runExclusive(() => this.#relay(handle, event, previous)).catch(() => {});
    }
  }

  /** The run here has let go, after its `turn-end`. */
  runEnded(): void {
    const handles = this.of(this.runningTurnId ?? undefined);
    this.runningTurnId = null;
    for (const handle of handles) this.#trySettle(handle);
  }

  /** Catches callers up on what other processes have logged, if they have heard nothing for `quietMs`. */
  async follow(quietMs = 0): Promise<void> {
    const since = performance.now() - quietMs;
    const handles = this.all().filter(
      ({ turnId, heardAt }) => turnId !== this.runningTurnId && heardAt <= since,
    );
    if (handles.length === 0) return;
    // The inbox is read first, because a turn moves from there to the log.
    const inbox = await this.#store.inbox.list(this.#conversationId);
    const queued = new Set(inbox.flatMap((item) => (item.kind === "send" ? item.turnId : [])));
    for (const handle of handles) if (!queued.has(handle.turnId)) await this.#catchUp(handle);
  }

  /** Settles a caller with the end that the turn's last run had, and the approvals that still wait. */
  async settleAsWaiting(handle: TurnHandle): Promise<void> {
    const { conversationId, turnId } = handle;
    const approvals = await this.#store.approvals.list({ conversationId });
    // The last answer is in, so the resumed run will give the result.
    if (approvals.length === 0) return;
    const lastEnd = { turnId, types: ["turn_completed"], reverse: true, limit: 1 };
    const [end] = await readLog(this.#store, conversationId, lastEnd);
    if (end && this.remove(handle)) handle.settle({ ...(end as RunEnd), approvals });
  }

  async #relay(handle: TurnHandle, event: RuntimeEvent, previous: number | undefined): Promise<void> {
    const { conversationId, turnId } = handle;
    if ("seq" in event) {
      const isFirst =
        (event.type === "turn_started" && !event.isResumed) ||
        (event.type === "approval_resolved" && event.approvalId === handle.awaitedApproval);
      if (!isFirst && (previous ?? event.seq - 1) > handle.seq) {
        const missed = await readLog(this.#store, conversationId, {
          turnId,
          after: handle.seq,
          before: event.seq,
        });
        for (const entry of missed) if (isStoredEvent(entry)) handle.see(entry);
      }
    } else if (previous !== undefined && previous < handle.repliedSeq) {
      if (event.type.endsWith("_delta") || event.type === "reply_discarded") return;
    }
    if (handle.see(event)) this.#trySettle(handle);
  }

  async #catchUp(handle: TurnHandle): Promise<void> {
    const { conversationId, turnId } = handle;
    const entries = await readLog(this.#store, conversationId, { turnId, after: handle.seq });
    for (const entry of entries) if (isStoredEvent(entry)) handle.see(entry);
    if (entries.length > 0) return this.#trySettle(handle);

    const isGone = (await readLog(this.#store, conversationId, { turnId, limit: 1 })).length === 0;
    if (!isGone || turnId === this.runningTurnId) return;
    const message = `Conversation "${conversationId}" was deleted or rewound.`;
    this.fail(handle, new AgentError("conversation_not_found", message));
  }

  #trySettle(handle: TurnHandle): void {
    if (handle.turnId === this.runningTurnId) return;
    if (handle.end) {
      if (this.remove(handle)) handle.settle(handle.end);
    } else if (handle.isPartialAnswer) {
      handle.isPartialAnswer = false;
      this.settleAsWaiting(handle).catch((thrown) => this.fail(handle, thrown));
    }
  }

  remove(handle: TurnHandle): boolean {
    const before = this.of(handle.turnId);
    const rest = before.filter((other) => other !== handle);
    if (rest.length > 0) this.#byTurn.set(handle.turnId, rest);
    else this.#byTurn.delete(handle.turnId);
    return rest.length < before.length;
  }
}
