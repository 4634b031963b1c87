import type { Message } from "@vellumai/plugin-api";
import { editsOf } from "../hooks/adopt.js";
import { digest } from "../log/ids.js";
import { factsOf } from "../log/message.js";
import type { Overlay, PrefixChange, SentRequest } from "../log/sent.js";
import type { ModelCall } from "./call.js";

// How a request's messages differ from the model history, and from the request before.

export function messageChange(
  sent: SentRequest,
  history: readonly Message[],
  call: ModelCall,
): PrefixChange | null {
  const { messages } = call;
  const { broken, overlay } = sent;
  const sharedBefore = overlay?.at ?? sent.length;
  const sharedNow = sharedLength(history, messages);
  const brokenAt = broken?.at ?? sent.length;

  for (let at = Math.min(sharedBefore, sharedNow, brokenAt); at < lengthOf(sent); at++) {
    if (broken && at >= broken.at && at < sharedBefore) return { ...broken, at };
    const before = at < sharedBefore ? digestOf(history[at]) : overlay?.digests[at - sharedBefore];
    if (before === digestOf(messages[at])) continue;
    if (broken && at >= broken.at) return { ...broken, at };
    const plugin = at >= sharedNow ? editorAt(at, call) : overlay?.plugin;
    return { cause: "messages", at, plugin: plugin ?? overlay?.plugin ?? null };
  }
  return null;
}

export function lengthOf({ overlay, length }: SentRequest): number {
  return overlay ? overlay.at + overlay.digests.length : length;
}

export function overlayOf(
  history: readonly Message[],
  messages: readonly Message[],
  call: ModelCall,
): Overlay | null {
  const at = sharedLength(history, messages);
  if (at === history.length && at === messages.length) return null;
  return { plugin: editorAt(at, call), at, digests: messages.slice(at).map(digestOf) };
}

/** The last plugin to change what stands at that index, for this request alone. */
function editorAt(at: number, { edits = [] }: ModelCall): string | null {
  const own = editsOf("messages", edits);
  const editor = own.findLast(({ before, after }) => (before as Message[])[at] !== (after as Message[])[at]);
  return (editor ?? own.at(-1))?.plugin ?? null;
}

function sharedLength(history: readonly Message[], messages: readonly Message[]): number {
  if (history === messages) return history.length;
  const differs = messages.findIndex((message, index) => message !== history[index]);
  return differs < 0 ? messages.length : differs;
}

function digestOf(message: Message | undefined): string {
  if (!message) return "";
  const facts = factsOf(message);
  facts.digest ??= digest(JSON.stringify(message));
  return facts.digest;
}
