import type { LanguageModelV3Message } from "@ai-sdk/provider";
import type { Message } from "@vellumai/plugin-api";
import type { Dialect } from "./dialect.js";
import { convertMessage } from "./messages.js";

/** A conversation's last request. */
interface Converted {
  /** Null for a message that was not frozen, and so may have changed since. */
  sources: (Message | null)[];
  /** Where each source's part of `prompt` ends. */
  ends: number[];
  prompt: LanguageModelV3Message[];
}

/**
 * Gives a function that converts a history, starting where it differs from the last one that began with
 * the same message. What it returns is valid until its next call.
 */
export function historyConverter(
  dialect: Dialect,
): (messages: readonly Message[]) => readonly LanguageModelV3Message[] {
  const conversations = new WeakMap<object, Converted>();

  return (messages) => {
    const key = messages[0] ?? messages;
    const last = conversations.get(key) ?? { sources: [], ends: [], prompt: [] };
    conversations.set(key, last);
    const { sources, ends, prompt } = last;

    let shared = 0;
    while (shared < messages.length && messages[shared] === sources[shared]) shared++;
    prompt.length = ends[shared - 1] ?? 0;
    sources.length = shared;
    ends.length = shared;

    for (let index = shared; index < messages.length; index++) {
      const message = messages[index] as Message;
      ends.push(prompt.push(...convertMessage(message, messages[index - 1], dialect)));
      sources.push(Object.isFrozen(message) ? message : null);
    }
    return prompt;
  };
}
