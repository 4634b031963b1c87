import type { ContentBlock, JsonObject } from "@vellumai/plugin-api";
import { stringify } from "safe-stable-stringify";
import type { SendOptions, Turn } from "../api/turn.js";
import type { Engine } from "../engine.js";
import { dispatch } from "../hooks/dispatch.js";
import { instrumented } from "../hooks/instrument.js";
import { digest, keyedTurnId, randomId } from "../log/ids.js";
import { frozenCopy } from "../log/plain.js";
import { readLog } from "../log/replay.js";
import type { SendItem, TurnOptions } from "../store/store.js";
import { throwIfCancelled, withAnySignal } from "../waiting/cancellation.js";
import { type Awaited, beginTurn } from "./handle.js";
import { conflictError, foreignError, fullError, notFound } from "./refusals.js";
import { queueReplacement } from "./replace.js";
import type { Scheduler } from "./scheduler.js";
import { type CheckedSend, checkSend } from "./send-options.js";

/** Enough to tell two messages apart, and too little to guess text that a hook then redacts. */
const FINGERPRINT_LENGTH = 3;

interface NewMessage
  extends CheckedSend,
    Pick<SendOptions, "replaces" | "lastTurnId" | "signal" | "idempotencyKey"> {
  readonly conversationId: string;
  readonly turnId: string;
  readonly userId: string | null;
}

/** Stores the message first, and then has it scheduled. */
export function send(scheduler: Scheduler, input: SendOptions): Turn {
  return beginTurn(scheduler, async (handle) => {
    const checked = checkSend(scheduler.engine, input);
    const {
      conversationId = randomId(),
      idempotencyKey,
      userId = null,
      replaces,
      lastTurnId,
      signal,
    } = input;
    const turnId = idempotencyKey === undefined ? randomId() : keyedTurnId(conversationId, idempotencyKey);
    const awaited = { conversationId, turnId, signal, outputSchema: checked.outputSchema };
    const message = { ...checked, ...awaited, userId, replaces, lastTurnId, idempotencyKey };

    await scheduler.conversation(conversationId).inOrder(userId, async (stop) => {
      const stored = await storeMessage(scheduler, message, stop);
      await handle.schedule({ ...awaited, ...stored });
    });
  });
}

/** Passes a message through `user-input` into its inbox. */
async function storeMessage(
  scheduler: Scheduler,
  message: NewMessage,
  stop: AbortSignal,
): Promise<Pick<Awaited, "after" | "grant" | "isRepeat">> {
  const { engine } = scheduler;
  const { conversationId: id, turnId, userId, metadata, options, replaces, signal } = message;
  const { maxQueuedMessages, leaseMs } = engine.limits;
  const { pipeline } = engine.plugins.current;
  const hasHooks = pipeline.has("user-input") || pipeline.instruments.length > 0;
  // The store checks this too, but hooks must not see another user's message as part of this conversation.
  const existing = hasHooks || replaces ? await engine.store.conversations.get(id) : null;
  if (existing && (existing.userId !== userId || existing.parentId !== null)) throw foreignError(id);
  const input = existing ? { ...message, metadata: frozenCopy(existing.metadata) } : message;
  const content = hasHooks
    ? await withAnySignal([stop, signal], (either) => runInputHooks(engine, input, either))
    : message.content;
  throwIfCancelled(stop);

  const fingerprint = message.idempotencyKey && fingerprintOf(message.content);
  const item: SendItem = {
    kind: "send",
    id: turnId,
    turnId,
    content,
    options,
    ...(fingerprint && { fingerprint }),
  };
  if (replaces) {
    if (!existing) throw notFound(id);
    const queue = (either: AbortSignal): Promise<number | "repeat"> =>
      queueReplacement(scheduler, existing, { ...item, replaces }, message.lastTurnId, either);
    const after = await withAnySignal([stop, signal], queue);
    return after === "repeat" ? checkRepeat(scheduler, id, item) : { after };
  }

  const conversation = { id, incarnation: randomId(), userId, metadata, parentId: null };
  const runsHere = !scheduler.dispatch && !scheduler.find(id)?.isLeased && !signal?.aborted;
  const outcome = await engine.store.inbox.send(
    conversation,
    item,
    maxQueuedMessages,
    runsHere ? leaseMs : undefined,
  );
  if (outcome === "foreign") throw foreignError(id);
  if (outcome === "full") throw fullError(id, maxQueuedMessages);
  if (outcome === "duplicate") return checkRepeat(scheduler, id, item);
  return outcome === "queued" ? {} : { grant: outcome };
}

/** A reused idempotency key must carry the same message. Its caller counts towards `maxQueuedMessages`. */
export async function checkRepeat(
  scheduler: Scheduler,
  id: string,
  { turnId, fingerprint }: SendItem,
): Promise<{ isRepeat: true }> {
  const { store, limits } = scheduler.engine;
  // The inbox is read first, because a turn moves from there to the log.
  const queued = (await store.inbox.list(id)).find((item) => item.id === turnId);
  const first =
    queued ?? (await readLog(store, id, { turnId, types: ["turn_opened"], reverse: true, limit: 1 }))[0];
  if (first && "fingerprint" in first && first.fingerprint !== fingerprint) throw conflictError(id);
  const waiting = scheduler.conversation(id).callers.length;
  if (waiting > limits.maxQueuedMessages) throw fullError(id, limits.maxQueuedMessages);
  return { isRepeat: true };
}

export function fingerprintOf(content: readonly ContentBlock[]): string {
  return digest(stringify(content)).slice(0, FINGERPRINT_LENGTH);
}

export async function runInputHooks(
  { plugins, tenantId }: Engine,
  { conversationId, turnId, userId, metadata, options, content }: NewMessage,
  signal: AbortSignal,
): Promise<readonly ContentBlock[]> {
  const set = plugins.hold();
  const site = { pipeline: set.pipeline, scope: null, ids: { conversationId, turnId }, signal };
  try {
    const common = { tenantId, conversationId, userId, metadata, content };
    const fields = { ...common, context: options.context, refusal: null };
    const vet = async (): Promise<readonly ContentBlock[]> =>
      (await dispatch(site, "user-input", fields)).values.content;
    const sent = { ...common, turnId, options: asSendOptions(options) };
    return await instrumented(set.pipeline, { type: "send", scope: null, ...sent }, vet, () => ({
      status: "ok",
    }));
  } finally {
    plugins.release(set);
  }
}

/** In `send`, only `callSite` takes null. */
function asSendOptions({ outputSchema: output, ...options }: TurnOptions): JsonObject {
  const given = Object.entries({ ...options, output }).filter(
    ([key, value]) => value !== null || key === "callSite",
  );
  return Object.freeze(Object.fromEntries(given)) as JsonObject;
}
