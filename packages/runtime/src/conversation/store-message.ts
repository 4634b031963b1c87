import type { ContentBlock } from "@vellumai/plugin-api";
import type { Engine } from "../engine.js";
import { randomId } from "../history/ids.js";
import { frozenCopy } from "../history/plain.js";
import { dispatch } from "../hooks/dispatch.js";
import { onAbort, throwIfCancelled } from "../waiting/cancellation.js";
import { foreignError, fullError } from "./refusals.js";
import type { CheckedSend } from "./send-options.js";

interface NewMessage extends CheckedSend {
  readonly conversationId: string;
  readonly turnId: string;
  readonly userId: string | null;
}

/** Passes a message through `user-input` into its inbox. True if that turn had been sent before. */
export async function storeMessage(
  engine: Engine,
  message: NewMessage,
  stop: AbortSignal,
  signal: AbortSignal | undefined,
): Promise<boolean> {
  const { conversationId: id, turnId, userId, metadata, options } = message;
  const { maxQueuedMessages } = engine.limits;
  const hasHooks = engine.plugins.current.pipeline.has("user-input");
  // The store checks this too, but hooks must not see a stranger's words under the owner's conversation.
  const existing = hasHooks ? await engine.store.conversations.get(id) : null;
  if (existing && (existing.userId !== userId || existing.parentId !== null)) throw foreignError(id);
  const input = existing ? { ...message, metadata: frozenCopy(existing.metadata) } : message;
  const content = hasHooks ? await vetInput(engine, input, stop, signal) : message.content;
  throwIfCancelled(stop);

  const conversation = { id, incarnation: randomId(), userId, metadata, parentId: null };
  const item = { kind: "send", id: turnId, turnId, content, options } as const;
  const outcome = await engine.store.inbox.send(conversation, item, maxQueuedMessages);
  if (outcome === "foreign") throw foreignError(id);
  if (outcome === "full") throw fullError(id, maxQueuedMessages);
  return outcome === "duplicate";
}

async function vetInput(
  { plugins }: Engine,
  { conversationId, turnId, userId, metadata, options, content }: NewMessage,
  stop: AbortSignal,
  signal: AbortSignal | undefined,
): Promise<readonly ContentBlock[]> {
  const set = plugins.hold();
  const either = new AbortController();
  const unlinks = [stop, signal].map((cause) => onAbort(cause, () => either.abort()));
  const site = {
    pipeline: set.pipeline,
    scope: null,
    ids: { conversationId, turnId },
    signal: either.signal,
  };
  try {
    const fields = { conversationId, userId, metadata, context: options.context, content, refusal: null };
    return (await dispatch(site, "user-input", fields)).values.content;
  } finally {
    for (const unlink of unlinks) unlink();
    plugins.release(set);
  }
}
