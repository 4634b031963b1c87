import type { ContentBlock, JsonObject } from "@vellumai/plugin-api";
import type { Engine } from "../engine.js";
import { dispatch } from "../hooks/dispatch.js";
import { instrumented } from "../hooks/instrument.js";
import { randomId } from "../log/ids.js";
import { frozenCopy } from "../log/plain.js";
import type { LeaseGrant, TurnOptions } from "../store/store.js";
import { throwIfCancelled, withAnySignal } from "../waiting/cancellation.js";
import { foreignError, fullError, notFound } from "./refusals.js";
import { replaceFrom } from "./replace.js";
import type { CheckedSend } from "./send-options.js";
import type { Workers } from "./workers.js";

interface NewMessage extends CheckedSend {
  readonly conversationId: string;
  readonly turnId: string;
  readonly userId: string | null;
  readonly replaces: string | undefined;
}

export interface Stored {
  /** True if that turn had been sent before. */
  readonly isRepeat?: boolean;
  /** The lease, if it was free and was taken in the same commit. */
  readonly grant?: LeaseGrant;
  /** Events up to this `seq` are those of a replaced turn that had the same id. */
  readonly after?: number;
}

/** Passes a message through `user-input` into its inbox. */
export async function storeMessage(
  workers: Workers,
  message: NewMessage,
  stop: AbortSignal,
  signal: AbortSignal | undefined,
): Promise<Stored> {
  const { engine } = workers;
  const { conversationId: id, turnId, userId, metadata, options, replaces } = message;
  const { maxQueuedMessages, leaseMs } = engine.limits;
  const { pipeline } = engine.plugins.current;
  const hasHooks = pipeline.has("user-input") || pipeline.instruments.length > 0;
  // The store checks this too, but hooks must not see a stranger's words under the owner's conversation.
  const existing = hasHooks || replaces ? await engine.store.conversations.get(id) : null;
  if (existing && (existing.userId !== userId || existing.parentId !== null)) throw foreignError(id);
  const input = existing ? { ...message, metadata: frozenCopy(existing.metadata) } : message;
  const content = hasHooks
    ? await withAnySignal([stop, signal], (either) => vetInput(engine, input, either))
    : message.content;
  throwIfCancelled(stop);

  const item = { kind: "send", id: turnId, turnId, content, options } as const;
  if (replaces) {
    if (!existing) throw notFound(id);
    const after = await replaceFrom(
      workers,
      existing,
      replaces,
      item,
      () => stop.aborted || signal?.aborted === true,
    );
    if (after !== "repeat") return { after };
  }

  const conversation = { id, incarnation: randomId(), userId, metadata, parentId: null };
  const runsHere = !workers.dispatch && !workers.find(id)?.isBusy && !signal?.aborted;
  const outcome = await engine.store.inbox.send(
    conversation,
    item,
    maxQueuedMessages,
    runsHere ? leaseMs : undefined,
  );
  if (outcome === "foreign") throw foreignError(id);
  if (outcome === "full") throw fullError(id, maxQueuedMessages);
  return typeof outcome === "string" ? { isRepeat: outcome === "duplicate" } : { grant: outcome };
}

async function vetInput(
  { plugins }: Engine,
  { conversationId, turnId, userId, metadata, options, content }: NewMessage,
  signal: AbortSignal,
): Promise<readonly ContentBlock[]> {
  const set = plugins.hold();
  const site = { pipeline: set.pipeline, scope: null, ids: { conversationId, turnId }, signal };
  try {
    const fields = { conversationId, userId, metadata, context: options.context, content, refusal: null };
    const vet = async (): Promise<readonly ContentBlock[]> =>
      (await dispatch(site, "user-input", fields)).values.content;
    const sent = { conversationId, turnId, userId, metadata, content, options: asSendOptions(options) };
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
