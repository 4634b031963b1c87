import * as z from "zod/mini";
import type { ResolveOptions, SendOptions, Turn } from "../api/turn.js";
import type { Engine } from "../engine.js";
import { AgentError } from "../errors/errors.js";
import { assertShape, checked, idShape, Malformed, objectShape } from "../errors/shape.js";
import { keyedTurnId, randomId } from "../log/ids.js";
import type { Journal } from "../log/journal.js";
import { frozenCopy } from "../log/plain.js";
import { onAbort } from "../waiting/cancellation.js";
import { cancelTurn } from "./cancel.js";
import { checkEditedInput } from "./edited-input.js";
import { TurnHandle } from "./handle.js";
import type { Action } from "./next-action.js";
import { checkId } from "./queries.js";
import { closedError, fullError, held, subagentError } from "./refusals.js";
import { checkSend, signalShape } from "./send-options.js";
import { type Stored, storeMessage } from "./store-message.js";
import type { Worker } from "./worker.js";
import type { Workers } from "./workers.js";

const resolveShape = z.strictObject({
  approve: z.boolean(),
  by: z.optional(idShape),
  remember: z.optional(z.boolean()),
  message: z.optional(z.string().check(z.maxLength(100_000))),
  input: z.optional(objectShape),
  signal: z.optional(signalShape),
});

/** Every way to start or continue a turn. Each stores the request first, and then has it scheduled. */
export class Turns {
  readonly #engine: Engine;
  readonly #workers: Workers;

  constructor(workers: Workers) {
    this.#engine = workers.engine;
    this.#workers = workers;
  }

  send(input: SendOptions): Turn {
    return this.#begin((handle) => {
      const request = checkSend(this.#engine, input);
      const { conversationId = randomId(), idempotencyKey, userId = null, replaces, signal } = input;
      handle.conversationId = conversationId;
      handle.turnId = idempotencyKey === undefined ? randomId() : keyedTurnId(conversationId, idempotencyKey);
      handle.outputSchema = request.outputSchema;

      return this.#workers.arrivals.admit(conversationId, userId, async (stop) => {
        const message = { ...request, conversationId, turnId: handle.turnId, userId, replaces };
        const stored = await storeMessage(this.#workers, message, stop, signal);
        // A repeat takes no place in the inbox, but its caller still has to be kept waiting.
        const { maxQueuedMessages } = this.#engine.limits;
        const waiting = stored.isRepeat ? this.#workers.find(conversationId)?.callers.all() : undefined;
        if (waiting && waiting.length > maxQueuedMessages) throw fullError(conversationId, maxQueuedMessages);
        await this.#await(handle, signal, stored);
      });
    });
  }

  resolve(id: string, input: ResolveOptions): Turn {
    return this.#begin(async (handle) => {
      checkId("approval id", id);
      const answer = checked("invalid_input", "resolve() was given bad options", () => {
        assertShape(resolveShape, input as unknown);
        const { approve, by = null, remember = false, message = null, input: edited } = input;
        if (edited && !approve) throw new Malformed("it goes only with approve: true", ["input"]);
        return frozenCopy({ approve, by, remember, message, input: edited });
      });
      if (answer.input) await checkEditedInput(this.#engine, id, answer.input);
      const approval = await this.#engine.store.approvals.answer(id, answer);
      if (approval === "missing") throw new AgentError("approval_not_found", `There is no approval "${id}".`);
      if (approval === "answered") {
        throw new AgentError("approval_already_answered", `Approval "${id}" has been answered already.`);
      }
      handle.conversationId = approval.conversationId;
      handle.turnId = approval.turnId;
      handle.awaitedApproval = id;
      await this.#await(handle, input.signal);
    });
  }

  resume(conversationId: string, signal?: AbortSignal): Turn {
    return this.#begin(async (handle) => {
      checkId("conversation id", conversationId);
      const resume = async (worker: Worker, journal: Journal): Promise<Action["type"]> => {
        const adopt = (turnId: string): void => {
          handle.conversationId = conversationId;
          handle.turnId = turnId;
          handle.onSettled = onAbort(signal, () => this.#cancelFor(handle));
          worker.callers.add(handle);
          handle.accept();
        };
        const outcome = await worker.advance(rootOnly(journal), true, adopt);
        if (outcome === "blocked") {
          adopt(journal.state.turn?.id as string);
          // Someone may give the last answer at this very moment, and then this caller follows that run.
          handle.seq = journal.state.lastSeq;
        }
        isMore = outcome === "run" && journal.inbox.length > 0;
        return outcome;
      };
      let isMore = false;
      const outcome = held(conversationId, await this.#workers.hold(conversationId, resume));
      if (outcome === "idle") {
        throw new AgentError("nothing_to_resume", `Conversation "${conversationId}" has no unfinished turn.`);
      }
      if (isMore) await this.#workers.notify(conversationId);
      if (outcome === "blocked") await this.#workers.watch(conversationId).callers.settleAsWaiting(handle);
    });
  }

  async work(conversationId: string): Promise<void> {
    const work = async (worker: Worker, journal: Journal): Promise<Journal> => {
      for (let isMore = true; isMore; ) {
        if (this.#workers.phase !== "open") throw closedError();
        isMore = (await worker.advance(rootOnly(journal), true)) === "run" && journal.inbox.length > 0;
        if (journal.failure) throw journal.failure;
      }
      return journal;
    };
    for (;;) {
      if (this.#workers.phase !== "open") throw closedError();
      const result = await this.#workers.hold(conversationId, work);
      if (result === "missing") return;
      const { isReleased, inbox } = held(conversationId, result);
      if (isReleased) return;
      // Whoever stored something since the last commit found the lease taken, and has left the work to us.
      const now = await this.#engine.store.inbox.list(conversationId);
      if (now.at(-1)?.id === inbox.at(-1)?.id) return;
    }
  }

  #cancelFor({ turnId, conversationId }: TurnHandle): Promise<unknown> {
    const warn = (): void =>
      this.#engine.logger.warn({ conversationId, turnId }, "A cancellation could not be stored.");
    return this.#workers.pending.track(cancelTurn(this.#workers, turnId, conversationId).catch(warn));
  }

  /** Whatever goes wrong before a run begins rejects the turn's promises; nothing is thrown at the caller. */
  #begin(start: (handle: TurnHandle) => Promise<void>): Turn {
    const handle = new TurnHandle(this.#engine.limits.hookTimeoutMs);
    const fail = (thrown: unknown): void => {
      this.#workers.find(handle.conversationId)?.callers.remove(handle);
      handle.fail(thrown);
    };
    try {
      if (this.#workers.phase !== "open") throw closedError();
      this.#workers.pending.track(start(handle).catch(fail));
    } catch (thrown) {
      fail(thrown);
    }
    return handle.turn;
  }

  /** The request is stored: the caller now waits for whoever runs it. */
  async #await(
    handle: TurnHandle,
    signal: AbortSignal | undefined,
    { isRepeat, grant, after = 0 }: Stored = {},
  ): Promise<void> {
    const { conversationId } = handle;
    const worker = this.#workers.hire(conversationId);
    const { callers } = worker;
    worker.grant = grant ?? worker.grant;
    handle.seq = after;
    handle.repliedSeq = after;
    callers.add(handle);
    if (isRepeat) await callers.follow();
    if (signal?.aborted) await this.#cancelFor(handle);
    else handle.onSettled = onAbort(signal, () => this.#cancelFor(handle));
    await this.#workers.notify(conversationId);
    handle.accept();
  }
}

function rootOnly(journal: Journal): Journal {
  const { id, parentId } = journal.conversation;
  if (parentId !== null) throw subagentError(id, parentId);
  return journal;
}
