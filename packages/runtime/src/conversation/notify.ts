import type { NotifyOptions } from "@vellumai/plugin-api";
import * as z from "zod/mini";
import type { Turn, TurnIds } from "../api/turn.js";
import { checkInput, idShape } from "../errors/shape.js";
import { isBlank } from "../log/blocks.js";
import { noticeOptions, noticeText } from "../log/notice.js";
import type { SendItem } from "../store/store.js";
import { Cancelled, pause } from "../waiting/cancellation.js";
import { beginTurn } from "./handle.js";
import { closedError, notFound } from "./refusals.js";
import type { Scheduler } from "./scheduler.js";
import { assertStored, runInputHooks } from "./send.js";
import { checkSend } from "./send-options.js";

/** How soon a notice's caller learns that another process has removed it. */
const POLL_MS = 1_000;

const noticeShape = z.object({
  conversationId: idShape,
  text: z.string().check(z.refine((text) => !isBlank(text), "it is empty")),
  options: z.strictObject({
    at: z.optional(z.union([z.date(), z.number()], "expected a date or epoch milliseconds")),
    idempotencyKey: z.optional(idShape),
  }),
});

interface StoredNotice {
  readonly ids: TurnIds;
  /** Set if it waits in a timer. Gives its time, or 0 once that has fired, and throws if it is gone. */
  readonly timeOf?: () => Promise<number>;
}

/** A notice that waits for its time holds no memory, unless its caller reads the turn's result or events. */
export function notify(scheduler: Scheduler, id: string, text: string, options: NotifyOptions = {}): Turn {
  const stored = scheduler.whileOpen(async () => {
    await scheduler.engine.plugins.ready();
    return storeNotice(scheduler, id, text, options);
  });
  let turn: Turn | undefined;
  const follow = (): Turn => {
    turn ??= beginTurn(scheduler, async (handle) => {
      const { ids, timeOf } = await stored;
      if (timeOf) await fireWhenDue(scheduler, ids, timeOf);
      await handle.schedule({ ...ids, isRepeat: true });
    });
    return turn;
  };
  if (options?.at === undefined) return follow();
  const accepted = stored.then(({ ids, timeOf }) => {
    if (!timeOf) follow();
    return ids;
  });
  accepted.catch(() => {});
  return {
    accepted,
    get result() {
      return follow().result;
    },
    [Symbol.asyncIterator]: () => follow()[Symbol.asyncIterator](),
  };
}

async function fireWhenDue(scheduler: Scheduler, ids: TurnIds, timeOf: () => Promise<number>): Promise<void> {
  while (scheduler.isOpen) {
    const wakeup = new AbortController();
    scheduler.noticeWaits.set(wakeup, ids);
    try {
      const ms = (await timeOf()) - Date.now();
      if (ms <= 0) return await scheduler.engine.store.timers.fire(ids.conversationId, ids.turnId);
      await pause(Math.min(ms, POLL_MS), wakeup.signal);
    } finally {
      scheduler.noticeWaits.delete(wakeup);
    }
  }
  throw closedError();
}

/** Passes a notice through `user-input` into the inbox, or into a timer for `at`. It never creates a conversation. */
export async function storeNotice(
  scheduler: Scheduler,
  id: string,
  text: string,
  options: NotifyOptions = {},
): Promise<StoredNotice> {
  const { engine } = scheduler;
  const { store, limits } = engine;
  checkInput("notify() was given bad input", noticeShape, { conversationId: id, text, options });
  const conversation = await store.conversations.get(id);
  if (!conversation) throw notFound(id);
  if (conversation.parentId !== null) return storeNotice(scheduler, conversation.parentId, text, options);

  const { idempotencyKey } = options;
  const given = checkSend(engine, { conversationId: id, prompt: noticeText(text), idempotencyKey }).item;
  const inherited = await noticeOptions(store, id, given.options);
  const notice: SendItem = { ...given, options: inherited, isNotice: true };
  const message = { conversation, item: notice, signal: scheduler.stopped };
  const item = await runInputHooks(engine, message);
  const wanted = Number(options.at) > Date.now() ? Math.ceil(Number(options.at)) : null;
  const outcome = await store.timers.add(conversation, item, wanted, limits.maxQueuedMessages);
  await assertStored(scheduler, message, outcome);

  const ids = { conversationId: id, turnId: item.turnId };
  const at = typeof outcome === "object" ? outcome.at : outcome === "queued" && wanted;
  if (!at) return { ids };
  scheduler.watchTimer(id, item.id, at);
  const timeOf = async (): Promise<number> => {
    // Only a read while it waits, and a store that is restarting is waited out.
    const time = await store.timers.dueAt(id, item.id).catch(() => at);
    if (time !== null && time > Date.now()) return time;
    // With no room, this adds nothing, and only says where the notice is.
    const place = await store.timers.add(conversation, item, at, 0);
    if (place === "missing") throw notFound(id);
    if (place === "full") throw new Cancelled();
    return typeof place === "object" ? place.at : 0;
  };
  return { ids, timeOf };
}
