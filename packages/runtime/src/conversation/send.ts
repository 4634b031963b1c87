import type { JsonObject } from "@vellumai/plugin-api";
import type { SendOptions, Turn } from "../api/turn.js";
import type { Engine } from "../engine.js";
import type { AgentError } from "../errors/errors.js";
import { dispatch } from "../hooks/dispatch.js";
import { instrumented } from "../hooks/instrument.js";
import { deepFreeze } from "../log/plain.js";
import { findEntry } from "../log/replay.js";
import type { LeaseGrant, SendItem, SendOutcome, Timer, TurnOptions } from "../store/store.js";
import { throwIfCancelled, withAnySignal } from "../waiting/cancellation.js";
import { type Awaited, beginTurn } from "./handle.js";
import { notFound, refusal } from "./refusals.js";
import { queueReplacement } from "./replace.js";
import type { Scheduler } from "./scheduler.js";
import { checkSend, type NewMessage } from "./send-options.js";

/** Stores the message first, and then has it scheduled. */
export function send(scheduler: Scheduler, input: SendOptions): Turn {
  return beginTurn(scheduler, async (handle) => {
    const message = checkSend(scheduler.engine, input);
    const { conversation, item, signal, outputSchema } = message;
    const { id: conversationId, userId } = conversation;
    await scheduler.conversation(conversationId).inOrder(userId, async (stop) => {
      const stored = await storeMessage(scheduler, message, stop);
      await handle.schedule({ conversationId, turnId: item.turnId, signal, outputSchema, ...stored });
    });
  });
}

/** Passes a message through `user-input` into its inbox. */
async function storeMessage(
  scheduler: Scheduler,
  message: NewMessage,
  stop: AbortSignal,
): Promise<Partial<Awaited>> {
  const { engine } = scheduler;
  const { conversation, lastTurnId, signal } = message;
  const { id, userId } = conversation;
  const { store, limits } = engine;
  const { pipeline } = engine.plugins.current;
  const hasHooks = pipeline.has("user-input") || pipeline.instruments.length > 0;
  // The store checks this too, but hooks must not see another user's message as part of this conversation.
  const existing = hasHooks || message.item.replaces ? await store.conversations.get(id) : null;
  if (existing && (existing.userId !== userId || existing.parentId !== null)) throw foreignError(id);
  const vet = (either: AbortSignal): Promise<SendItem> =>
    runInputHooks(engine, { conversation: existing ?? conversation, item: message.item, signal: either });
  const item = hasHooks ? await withAnySignal([stop, signal], vet) : message.item;
  throwIfCancelled(stop);

  let outcome: SendOutcome | LeaseGrant | number;
  if (item.replaces) {
    if (!existing) throw notFound(id);
    outcome = await withAnySignal([stop, signal], (either) =>
      queueReplacement(scheduler, { conversation: existing, item, lastTurnId, signal: either }),
    );
  } else {
    const runsHere = !scheduler.dispatch && !scheduler.find(id)?.isLeased && !signal?.aborted;
    const leaseMs = runsHere ? limits.leaseMs : undefined;
    outcome = await store.inbox.send(conversation, item, limits.maxQueuedMessages, leaseMs);
  }
  if (typeof outcome === "number") return { after: outcome };
  if (typeof outcome === "object") return { grant: outcome };
  await assertStored(scheduler, message, outcome);
  return { isRepeat: outcome === "duplicate" };
}

/** Throws unless the store has taken the message, or had the same one under its idempotency key. */
export async function assertStored(
  scheduler: Scheduler,
  { conversation: { id }, item: { turnId, fingerprint } }: NewMessage,
  outcome: SendOutcome | Timer | "missing",
): Promise<void> {
  if (outcome === "queued") return;
  if (outcome === "missing") throw notFound(id);
  if (outcome === "foreign") throw foreignError(id);
  const { store, limits } = scheduler.engine;
  const max = limits.maxQueuedMessages;
  // The callers of repeats count as waiting messages.
  if (outcome === "full" || (scheduler.find(id)?.callers.length ?? 0) > max)
    throw refusal("inbox_full", id, `has ${max} messages waiting (limits.maxQueuedMessages).`);
  // The inbox is read first, because a turn moves from there to the log.
  const first =
    outcome === "duplicate"
      ? ((await store.inbox.list(id)).find((item) => item.id === turnId) ??
        (await findEntry(store, id, "turn_opened", { turnId, reverse: true })))
      : outcome.item;
  if (first && "fingerprint" in first && (first.fingerprint ?? fingerprint) !== fingerprint) {
    const predicate = "has had another message with this idempotency key. Use a new key for a new message.";
    throw refusal("idempotency_conflict", id, predicate);
  }
}

function foreignError(id: string): AgentError {
  return refusal("conversation_forbidden", id, "belongs to another user. Send as the userId that began it.");
}

/** Gives the item as `user-input` leaves it. */
export function runInputHooks({ plugins, tenantId }: Engine, message: NewMessage): Promise<SendItem> {
  const { conversation, item, signal } = message;
  const { id: conversationId, userId, metadata } = deepFreeze(conversation);
  const { turnId, options, content } = item;
  const common = { tenantId, conversationId, userId, metadata, content };
  const fields = { context: options.context, refusal: null, ...common };
  return plugins.use(({ pipeline }) => {
    const site = { pipeline, scope: null, ids: { conversationId, turnId }, signal };
    const vet = async (): Promise<SendItem> => {
      return { ...item, content: (await dispatch(site, "user-input", fields)).values.content };
    };
    const sent = { turnId, options: asSendOptions(options), ...common };
    return instrumented(pipeline, { type: "send", scope: null, ...sent }, vet, () => ({ status: "ok" }));
  });
}

/** In `send`, only `callSite` takes null. */
function asSendOptions({ outputSchema: output, callSite, ...options }: TurnOptions): JsonObject {
  const given = Object.entries({ output, ...options }).filter(([, value]) => value !== null);
  return Object.freeze({ callSite, ...Object.fromEntries(given) }) as JsonObject;
}
