import type { ContentBlock, Message } from "@vellumai/plugin-api";
import { editsOf, type Settled } from "../hooks/dispatch.js";
import { isBlank, textBlock, textOf } from "../log/blocks.js";
import { createMessage } from "../log/message.js";
import type { ModelCall, ModelCaller } from "./call.js";
import type { ReplyStream } from "./stream.js";

// The output limit can fall in the middle of a secret. So what `model-text` holds at that point is not let go,
// but carried into the continuation, where plugins see the two halves as one. It is never stored.

/** What the output limit left with the plugins. */
export interface HeldText {
  /** By plugin, in the order of the chain. */
  readonly pieces: readonly string[];
  /** Makes the final calls. Absent if a plugin has deferred the reply, which it has vetted without this. */
  readonly release: (() => Promise<string>) | undefined;
}

/** Shows the model the end of its own reply, in this request alone, so that it goes on from the right place. */
export function withCarriedText({ stream, messages }: ModelCall): readonly Message[] {
  const { pieces = [], after } = stream?.carried ?? {};
  const text = pieces.toReversed().join("");
  if (!text || (!after && isBlank(text))) return messages;
  if (!after) return Object.freeze([...messages, createMessage("assistant", [textBlock(text)])]);
  const at = messages.findLastIndex(({ role }) => role === "assistant");
  const content = messages[at]?.content ?? [];
  // A hook that asks again need not have kept the cut reply.
  if (textOf(content) !== after) return messages;
  const last = content.findLastIndex(({ type }) => type === "text");
  const ending = textBlock(textOf(content.slice(last)) + text);
  return Object.freeze(messages.with(at, createMessage("assistant", content.with(last, ending))));
}

/** The vetted reply's blocks. Held text is carried over if the reply `continues`, and otherwise let go. */
export async function settleHeldText(
  { pipeline }: ModelCaller,
  stream: ReplyStream,
  { values: { content }, edits }: Settled<"post-model-call">,
  continues: boolean,
): Promise<readonly ContentBlock[]> {
  const { held, carried } = stream;
  if (continues && held)
    stream.carried = { pieces: held.pieces, after: textOf(content) || (carried?.after ?? "") };
  if (continues) return content;
  stream.carried = undefined;
  // Nothing may join a reply behind the back of a plugin that vets it.
  const isVetted = pipeline.isGuarded("post-model-call") || editsOf("content", edits).length > 0;
  // What a critical plugin holds may be half a secret, so it is dropped unless it is all the text.
  const isRisky = pipeline.isGuarded("model-text") && !isBlank(textOf(content));
  const rest = isVetted || isRisky ? "" : await held?.release?.();
  if (!rest) return content;
  if (stream.text) stream.show({ type: "text_delta", text: rest });
  return [...content, textBlock(rest)];
}
