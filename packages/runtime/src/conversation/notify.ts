import type { NotifyOptions } from "@vellumai/plugin-api";
import * as z from "zod/mini";
import type { Turn, TurnIds } from "../api/turn.js";
import { assertShape, checked, idShape } from "../errors/shape.js";
import { isBlank } from "../log/blocks.js";
import { keyedTurnId, randomId } from "../log/ids.js";
import { AS_NOTICE, noticeText } from "../log/notice.js";
import { frozenCopy } from "../log/plain.js";
import { lastTurnOptions } from "../log/replay.js";
import type { SendItem, Store, TurnOptions } from "../store/store.js";
import { throwIfCancelled, withAnySignal } from "../waiting/cancellation.js";
import { MAX_TIMEOUT_MS } from "../waiting/deadline.js";
import { pause } from "../waiting/pause.js";
import { beginTurn } from "./handle.js";
import { closedError, conflictError, fullError, notFound } from "./refusals.js";
import type { Scheduler } from "./scheduler.js";
import { checkRepeat, fingerprintOf, runInputHooks } from "./send.js";
import { checkSend } from "./send-options.js";

const noticeShape = z.object({
  conversationId: idShape,
  text: z.string().check(z.refine((text) => !isBlank(text), "it is empty")),
  options: z.strictObject({
    at: z.optional(z.union([z.date(), z.number()], "expected a date or epoch milliseconds")),
    idempotencyKey: z.optional(idShape),
  }),
});

/** A notice that waits for its time holds no memory, unless its caller reads the turn's result or events. */
export function notify(scheduler: Scheduler, id: string, text: string, options: NotifyOptions = {}): Turn {
  const store = async (): ReturnType<typeof storeNotice> => {
    if (!scheduler.isOpen) throw closedError();
    await scheduler.engine.plugins.ready();
    return storeNotice(scheduler, id, text, options);
  };
  const stored = scheduler.pending.track(store());
  let turn: Turn | undefined;
  const follow = (): Turn => {
    turn ??= beginTurn(scheduler, async (handle) => {
      const { at, ...awaited } = await stored;
      if (at) {
        await sleepUntil(scheduler, awaited.turnId, at);
        await scheduler.engine.store.timers.fire(awaited.conversationId, awaited.turnId);
      }
      await handle.schedule({ ...awaited, signal: undefined, isRepeat: true });
    });
    return turn;
  };
  const accepted = stored.then(({ at, ...ids }) => {
    if (!at) follow();
    return ids;
  });
  accepted.catch(() => {});
  if (options?.at === undefined) return follow();
  return {
    accepted,
    get result() {
      return follow().result;
    },
    [Symbol.asyncIterator]: () => follow()[Symbol.asyncIterator](),
  };
}

async function sleepUntil({ closing, noticeWaits }: Scheduler, turnId: string, at: number): Promise<void> {
  const cancellation = noticeWaits.get(turnId) ?? new AbortController();
  noticeWaits.set(turnId, cancellation);
  await withAnySignal([closing, cancellation.signal], async (signal) => {
    while (at > Date.now() && !signal.aborted) await pause(Math.min(at - Date.now(), MAX_TIMEOUT_MS), signal);
  });
  noticeWaits.delete(turnId);
  if (closing.aborted) throw closedError();
  throwIfCancelled(cancellation.signal);
}

/** Passes a notice through `user-input` into the inbox, or into a timer for `at`. It never creates a conversation. */
export async function storeNotice(
  scheduler: Scheduler,
  id: string,
  text: string,
  options: NotifyOptions = {},
): Promise<TurnIds & { at: number | null }> {
  const { engine } = scheduler;
  const { store, limits } = engine;
  checked("invalid_input", "notify() was given bad input", () =>
    assertShape(noticeShape, { conversationId: id, text, options } as unknown),
  );
  const conversation = await store.conversations.get(id);
  if (!conversation) throw notFound(id);
  if (conversation.parentId !== null) return storeNotice(scheduler, conversation.parentId, text, options);

  const { idempotencyKey: key } = options;
  const at = Number(options.at) > Date.now() ? Math.ceil(Number(options.at)) : null;
  const ids = { conversationId: id, turnId: key === undefined ? randomId() : keyedTurnId(id, key) };
  const given = checkSend(engine, { prompt: noticeText(text) });
  const { userId, metadata } = frozenCopy(conversation);
  const inherited = await noticeOptions(store, id, given.options);
  const message = { ...given, ...ids, userId, metadata, options: inherited };
  const item: SendItem = {
    kind: "send",
    id: ids.turnId,
    turnId: ids.turnId,
    content: await runInputHooks(engine, message, scheduler.stopped),
    options: inherited,
    fingerprint: fingerprintOf(given.content),
    isNotice: true,
  };

  const outcome = await store.timers.add(conversation, item, at, limits.maxQueuedMessages);
  if (outcome === "missing") throw notFound(id);
  if (outcome === "full") throw fullError(id, limits.maxQueuedMessages);
  if (outcome === "duplicate") await checkRepeat(scheduler, id, item);
  else if (outcome !== "queued" && (outcome.item as SendItem).fingerprint !== item.fingerprint)
    throw conflictError(id);
  const dueAt = typeof outcome === "object" ? outcome.at : outcome === "queued" ? at : null;
  if (dueAt) scheduler.watchTimer(id, item.id, dueAt);
  return { ...ids, at: dueAt };
}

/** A notice has the context, tools and limits of the last turn, so that it can do nothing that its user could not. */
export async function noticeOptions(store: Store, id: string, fallback: TurnOptions): Promise<TurnOptions> {
  const { context, toolNames, maxSteps, modelProfile } = (await lastTurnOptions(store, id)) ?? fallback;
  return frozenCopy({ ...fallback, context, toolNames, maxSteps, modelProfile, ...AS_NOTICE });
}
