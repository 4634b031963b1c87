import * as z from "zod/mini";
import type { ResolveOptions, SendOptions, Turn } from "../api/turn.js";
import type { Engine } from "../engine.js";
import { AgentError } from "../errors/errors.js";
import { assertShape, checked, idShape } from "../errors/shape.js";
import { keyedTurnId, randomId } from "../history/ids.js";
import { frozenCopy } from "../history/plain.js";
import type { Run } from "../loop/run.js";
import { onAbort } from "../waiting/cancellation.js";
import type { Progress } from "./advance.js";
import { TurnHandle } from "./handle.js";
import { checkId } from "./queries.js";
import { closedError, fullError, held, subagentError } from "./refusals.js";
import type { Scheduler } from "./scheduler.js";
import { checkSend, signalShape } from "./send-options.js";
import type { Session } from "./session.js";
import { storeMessage } from "./store-message.js";

const resolveShape = z.strictObject({
  approve: z.boolean(),
  by: z.optional(idShape),
  remember: z.optional(z.boolean()),
  message: z.optional(z.string().check(z.maxLength(100_000))),
  signal: z.optional(signalShape),
});

/** Every way to start, continue or stop a turn. Each stores the request first, and then has it scheduled. */
export class Turns {
  readonly #engine: Engine;
  readonly #scheduler: Scheduler;

  constructor(engine: Engine, scheduler: Scheduler) {
    this.#engine = engine;
    this.#scheduler = scheduler;
  }

  send(input: SendOptions): Turn {
    return this.#begin((handle) => {
      const request = checkSend(this.#engine, input);
      const { conversationId = randomId(), idempotencyKey, userId = null, signal } = input;
      handle.conversationId = conversationId;
      handle.turnId = idempotencyKey === undefined ? randomId() : keyedTurnId(conversationId, idempotencyKey);
      handle.outputSchema = request.outputSchema;

      return this.#scheduler.arrivals.admit(conversationId, userId, async (cancellation) => {
        const message = { ...request, conversationId, turnId: handle.turnId, userId };
        const isRepeat = await storeMessage(this.#engine, message, cancellation, signal);
        // A repeat takes no place in the inbox, but its caller still has to be kept waiting.
        const { maxQueuedMessages } = this.#engine.limits;
        const isCrowded = isRepeat && this.#scheduler.waiters.of(conversationId).length > maxQueuedMessages;
        if (isCrowded) throw fullError(conversationId, maxQueuedMessages);
        await this.#await(handle, signal, isRepeat);
      });
    });
  }

  resolve(id: string, input: ResolveOptions): Turn {
    return this.#begin(async (handle) => {
      checkId("approval id", id);
      checked("invalid_input", "resolve() was given bad options", () =>
        assertShape(resolveShape, input as unknown),
      );
      const { approve, by = null, remember = false, message = null, signal } = input;
      const approval = await this.#engine.store.approvals.answer(
        id,
        frozenCopy({ approve, by, remember, message }),
      );
      if (approval === "missing") throw new AgentError("approval_not_found", `There is no approval "${id}".`);
      if (approval === "answered") {
        throw new AgentError("approval_already_answered", `Approval "${id}" has been answered already.`);
      }
      handle.conversationId = approval.conversationId;
      handle.turnId = approval.turnId;
      handle.awaitedApproval = id;
      await this.#await(handle, signal);
    });
  }

  resume(conversationId: string, signal?: AbortSignal): Turn {
    return this.#begin(async (handle) => {
      checkId("conversation id", conversationId);
      const { sessions, waiters } = this.#scheduler;
      const adopt = (turnId: string): void => {
        handle.conversationId = conversationId;
        handle.turnId = turnId;
        waiters.add(handle);
        handle.accept();
      };
      const prepare = (run: Run): void => {
        adopt(run.ids.turnId);
        handle.onSettled = onAbort(signal, { cancel: () => this.#cancelFor(handle) });
      };
      const resume = async (session: Session): Promise<Progress> => {
        const progress = await this.#advanceRoot(session, prepare);
        if (progress === "blocked") {
          adopt(session.journal.state.turn?.id as string);
          // Someone may give the last answer at this very moment, and then this caller follows that run.
          handle.seq = session.journal.state.lastSeq;
          handle.isStored = true;
        }
        if (progress === "ran" && session.journal.inbox.length > 0) {
          queueMicrotask(() => this.#scheduler.notify(conversationId));
        }
        return progress;
      };
      const progress = held(conversationId, await sessions.hold(conversationId, resume));
      if (progress === "idle") {
        throw new AgentError("nothing_to_resume", `Conversation "${conversationId}" has no unfinished turn.`);
      }
      if (waiters.of(conversationId).length > 0) this.#scheduler.watch(conversationId);
      if (progress === "blocked") await waiters.settleAsWaiting(handle);
    });
  }

  async work(conversationId: string): Promise<void> {
    const work = async (session: Session): Promise<boolean> => {
      const progress = await this.#advanceRoot(session);
      if (session.journal.failure) throw session.journal.failure;
      return progress === "ran" && session.journal.inbox.length > 0;
    };
    for (let isMore = true; isMore; ) {
      if (this.#scheduler.isClosing) throw closedError();
      const result = await this.#scheduler.sessions.hold(conversationId, work);
      isMore = result !== "missing" && held(conversationId, result);
    }
  }

  async cancel(turnId: string, conversationId?: string): Promise<boolean> {
    const { store } = this.#engine;
    const { sessions } = this.#scheduler;
    const local = conversationId === undefined ? [...sessions.all()] : [sessions.get(conversationId)];
    const run = local.find((session) => session?.run?.ids.turnId === turnId)?.run;
    const isRunningHere = run?.exitReason === null;
    // It takes effect at once, and is stored all the same, so that a crash cannot revive the turn.
    if (isRunningHere) run.cancellation.cancel();
    if (conversationId !== undefined && !isRunningHere) {
      const isQueued = (await store.inbox.list(conversationId)).some((item) => item.turnId === turnId);
      if (!isQueued && (await store.conversations.get(conversationId))?.turnId !== turnId) return false;
    }
    const found = await store.inbox.cancel({ kind: "cancel", id: `cancel:${turnId}`, turnId });
    if (found !== null) await this.#scheduler.notify(found);
    return isRunningHere || found !== null;
  }

  #cancelFor({ turnId, conversationId }: TurnHandle): Promise<unknown> {
    const warn = (): void =>
      this.#engine.logger.warn({ conversationId, turnId }, "A cancellation could not be stored.");
    return this.#scheduler.pending.track(this.cancel(turnId, conversationId).catch(warn));
  }

  #advanceRoot(session: Session, prepare?: (run: Run) => void): Promise<Progress> {
    const { id, parentId } = session.journal.conversation;
    if (parentId !== null) throw subagentError(id, parentId);
    return this.#scheduler.advance(session, () => true, prepare);
  }

  /** Whatever goes wrong before a run begins rejects the turn's promises; nothing is thrown at the caller. */
  #begin(start: (handle: TurnHandle) => Promise<void>): Turn {
    const handle = new TurnHandle();
    const fail = (thrown: unknown): void => this.#scheduler.waiters.fail(handle, thrown);
    try {
      if (this.#scheduler.isClosing) throw closedError();
      this.#scheduler.pending.track(start(handle).catch(fail));
    } catch (thrown) {
      fail(thrown);
    }
    return handle.turn;
  }

  /** The request is stored: the caller now waits for whoever runs it. */
  async #await(handle: TurnHandle, signal: AbortSignal | undefined, isRepeat = false): Promise<void> {
    const { conversationId } = handle;
    const { waiters } = this.#scheduler;
    handle.isStored = true;
    waiters.add(handle);
    if (isRepeat) await waiters.follow(conversationId);
    if (signal?.aborted) await this.#cancelFor(handle);
    else if (signal) handle.onSettled = onAbort(signal, { cancel: () => this.#cancelFor(handle) });
    await this.#scheduler.notify(conversationId);
    handle.accept();
  }
}
