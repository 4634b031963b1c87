import type { Message } from "@vellumai/plugin-api";
import { type Edit, editsOf } from "../hooks/dispatch.js";
import type { PrefixChange, RequestEntry, SentRequest, Shares } from "../log/entries.js";
import { digest } from "../log/ids.js";
import { factsOf, tokensOf } from "../log/message.js";
import { deepFreeze, type Mutable, same } from "../log/plain.js";
import { textTokens } from "../log/tokens.js";
import type { ModelCall } from "../model/call.js";
import { firstStaleThinking, thinkingRemover } from "../model/thinking.js";
import type { Catalog } from "../plugins/catalog.js";
import type { Run } from "./run.js";

/**
 * Compares a main request with the one before it, says who broke the prefix, strips the thinking that the
 * break voided, and logs what the next comparison needs. With no edits, it never reads the history.
 */
export function watchPrefix(run: Run, allTools: Catalog, call: ModelCall): readonly Message[] {
  const { history, sent, reply } = run.state;
  const prompts = editsOf("systemPrompt", call.edits);
  const system = sharesOf(run.system.digest, prompts, (text) => digest((text as string | null) ?? ""));
  const lists = editsOf("toolNames", call.edits);
  const tools = sharesOf(allTools.digest, lists, (names) => allTools.only(names as string[]).digest);
  let { messages } = call;

  if (sent) {
    const change =
      changeOf("tools", sent.tools, tools) ??
      changeOf("system_prompt", sent.system, system) ??
      messageChange(sent, history.messages, call);
    if (change) announce(run, change, sent, call);
    const firstVoid = change?.at ?? firstStaleThinking(messages, lengthOf(sent), reply);
    const remove = thinkingRemover(messages, firstVoid);
    if (remove) {
      const isPlain = messages === history.messages;
      run.edit(remove(history.messages));
      messages = isPlain ? history.messages : remove(messages);
    }
  }

  const at = sharedLength(history.messages, messages);
  const isPlain = at === history.length && at === messages.length;
  const extra = isPlain ? 0 : Math.max(0, tokensOf(messages) - history.tokens);
  const overhead = call.catalog.tokens + textTokens(call.systemPrompt ?? "") + extra;
  const entry: Mutable<RequestEntry> = { type: "request" };
  if (!same(sent?.system, system)) entry.system = deepFreeze(system);
  if (!same(sent?.tools, tools)) entry.tools = deepFreeze(tools);
  if (sent?.overhead !== overhead) entry.overhead = overhead;
  if (!isPlain) {
    const digests = messages.slice(at).map(digestOf);
    entry.overlay = deepFreeze({ plugin: editorAt(at, call), at, digests });
  }
  if (call.catalog !== allTools) entry.offered = call.catalog.names;
  run.log(entry);
  return messages;
}

/** Who made a field what it is: the embedder, and then each hook that edited it. */
function sharesOf(own: string, edits: readonly Edit[], digestOf: (value: unknown) => string): Shares {
  return [[null, own], ...edits.map(({ plugin, after }) => [plugin, digestOf(after)] as const)];
}

/** Blames the first party whose part differs, or who has stopped having one. */
function changeOf(cause: "tools" | "system_prompt", before: Shares, now: Shares): PrefixChange | null {
  if (before.at(-1)?.[1] === now.at(-1)?.[1]) return null;
  const found = now.findIndex((part, index) => !same(before[index], part));
  const index = found < 0 ? now.length : found;
  const former = before[index];
  const hasLeft = former && !now.some(([plugin]) => plugin === former[0]);
  return { cause, at: 0, plugin: (hasLeft ? former : now[index])?.[0] ?? null };
}

function lengthOf({ overlay, length }: SentRequest): number {
  return overlay ? overlay.at + overlay.digests.length : length;
}

/** Vendors cache the tools first, then the system prompt, then the messages. */
function announce(run: Run, { plugin, cause, at }: PrefixChange, sent: SentRequest, call: ModelCall): void {
  let kept = tokensOf(call.messages.slice(0, at));
  if (cause !== "tools") kept += call.catalog.tokens;
  if (cause !== "tools" && cause !== "system_prompt") kept += textTokens(call.systemPrompt ?? "");
  const tokensLost = Math.round(Math.max(0, sent.tokens - kept) * run.state.tokenScale);
  run.engine.emit(Object.freeze({ type: "prefix_changed", ...run.ids, plugin, cause, tokensLost }));
}

function messageChange(sent: SentRequest, history: readonly Message[], call: ModelCall): PrefixChange | null {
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

/** The last plugin to change what stands at that index, for this request alone. */
function editorAt(at: number, { edits }: ModelCall): string | null {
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
