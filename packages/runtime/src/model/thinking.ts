import type { ContentBlock, Message } from "@vellumai/plugin-api";
import { factsOf, mapBlocks } from "../log/message.js";
import { goOnMessage } from "../log/repair.js";

type Messages = readonly Message[];

/** Unsigned reasoning is bound to nothing, so no edit voids it. */
function isBound(block: ContentBlock): boolean {
  return block.type === "redacted_thinking" || (block.type === "thinking" && block.signature !== "");
}

/** After an unchanged prefix, only the reply to it, still in its place, can hold valid thinking. */
export function firstStaleThinking(messages: Messages, prefixLength: number, reply: Message | null): number {
  const next = messages[prefixLength];
  const isReply =
    next === reply || next?.content.every((block) => !isBound(block) || reply?.content.includes(block));
  return isReply ? prefixLength + 1 : prefixLength;
}

/**
 * A function that removes the thinking found in `messages` from index `from` on, or null if there is none.
 * Lists that shared a message still do afterwards.
 */
export function thinkingRemover(messages: Messages, from: number): ((list: Messages) => Messages) | null {
  let first = from;
  while (first < messages.length && !messages[first]?.content.some(isBound)) first++;
  if (first >= messages.length) return null;

  const voided = new Set(messages.slice(first).flatMap(({ content }) => content.filter(isBound)));
  // A hook may have repeated a block. Its earlier copy goes too, which voids what follows that.
  const earliest = messages.findIndex(({ content }) => content.some((block) => voided.has(block)));
  if (earliest < first) return thinkingRemover(messages, earliest);

  const stripped = new Map<Message, Message[]>();
  const strip = (message: Message): Message[] => {
    const result =
      stripped.get(message) ?? mapBlocks([message], (block) => (voided.has(block) ? null : block));
    stripped.set(message, result);
    return result;
  };
  const closer = goOnMessage();
  return (list) => {
    // Vendors want an open tool round's thinking back, so a user message closes the round first.
    const reply = list.at(-2);
    const isMidRound = reply && factsOf(reply).callIds.length > 0;
    return Object.freeze([...list.flatMap(strip), ...(isMidRound ? [closer] : [])]);
  };
}
