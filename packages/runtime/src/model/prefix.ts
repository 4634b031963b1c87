import type { Message, PrefixChangedEvent } from "@vellumai/plugin-api";
import type { RequestEntry } from "../history/entries.js";
import { digest } from "../history/ids.js";
import type { Journal } from "../history/journal.js";
import { factsOf, tokensOf } from "../history/message.js";
import { deepFreeze } from "../history/plain.js";
import type { Contribution, Overlay, SentRequest } from "../history/sent.js";
import { textTokens } from "../history/tokens.js";
import { editsOf } from "../hooks/adopt.js";
import type { Caller, CallPlan, RequestDraft } from "./call.js";
import { firstUnvouched, thinkingRemover } from "./thinking.js";

interface Change extends Pick<PrefixChangedEvent, "plugin" | "cause"> {
  /** The first message that the cache no longer covers. */
  readonly at: number;
}

/**
 * Compares a main request with the one before it, says who broke the prefix, strips the thinking that the
 * break voided, and logs what the next comparison needs. With no edits, it never reads the history.
 */
export function watchPrefix(
  caller: Caller & { readonly journal: Journal },
  plan: CallPlan,
  draft: RequestDraft,
): readonly Message[] {
  const { journal, ids } = caller;
  const { history, sent, reply } = journal.state;
  const system = systemContributions(plan, draft);
  const tools = toolContributions(plan, draft);
  let { messages } = draft;

  if (sent) {
    const change =
      changeOf("tools", sent.tools, tools) ??
      changeOf("system_prompt", sent.system, system) ??
      messageChange(sent, history.messages, draft);
    if (change) {
      const { plugin, cause, at } = change;
      const kept =
        cause === "tools"
          ? 0
          : draft.catalog.tokens + (cause === "system_prompt" ? 0 : promptOf(draft.systemPrompt).tokens);
      const tokensLost = Math.round(
        Math.max(0, sent.tokens - kept - tokensOf(messages.slice(0, at))) * journal.state.tokenScale,
      );
      caller.emit(Object.freeze({ type: "prefix_changed", ...ids, plugin, cause, tokensLost }));
    }
    const remove = thinkingRemover(messages, change?.at ?? firstUnvouched(messages, lengthOf(sent), reply));
    if (remove) {
      const isPlain = messages === history.messages;
      journal.edit(ids, remove(history.messages), null, null);
      messages = isPlain ? history.messages : remove(messages);
    }
  }

  const entry: { -readonly [Key in keyof RequestEntry]: RequestEntry[Key] } = { type: "request" };
  const overlay = overlayOf(history.messages, messages, draft);
  const extra = overlay ? Math.max(0, tokensOf(messages) - history.tokens) : 0;
  const overhead = draft.catalog.tokens + promptOf(draft.systemPrompt).tokens + extra;
  if (!isSame(sent?.system, system)) entry.system = deepFreeze(system);
  if (!isSame(sent?.tools, tools)) entry.tools = deepFreeze(tools);
  if (sent?.overhead !== overhead) entry.overhead = overhead;
  if (overlay) entry.overlay = deepFreeze(overlay);
  if (draft.catalog !== plan.catalog) entry.offered = draft.catalog.names;
  journal.add(ids, entry);
  return messages;
}

const MAX_REMEMBERED_PROMPTS = 64;
const prompts = new Map<string | null, { digest: string; tokens: number }>();

/** Most calls repeat a recent system prompt, so it is hashed and measured once. */
export function promptOf(text: string | null): { digest: string; tokens: number } {
  let known = prompts.get(text);
  if (!known) {
    if (prompts.size === MAX_REMEMBERED_PROMPTS) prompts.clear();
    known = { digest: digest(text ?? ""), tokens: textTokens(text ?? "") };
    prompts.set(text, known);
  }
  return known;
}

function systemContributions({ systemPrompt }: CallPlan, { edits }: RequestDraft): Contribution[] {
  const parts: Contribution[] = [[null, promptOf(systemPrompt).digest]];
  for (const { plugin, after } of editsOf("systemPrompt", edits))
    parts.push([plugin, promptOf(after as string | null).digest]);
  return parts;
}

function toolContributions({ catalog }: CallPlan, { edits }: RequestDraft): Contribution[] {
  const parts: Contribution[] = [[null, catalog.digest]];
  for (const { plugin, after } of editsOf("toolNames", edits))
    parts.push([plugin, catalog.only(after as string[]).digest]);
  return parts;
}

function firstDifference(before: readonly Contribution[], now: readonly Contribution[]): number {
  return now.findIndex(([plugin, part], index) => before[index]?.[0] !== plugin || before[index][1] !== part);
}

function isSame(before: readonly Contribution[] | undefined, now: readonly Contribution[]): boolean {
  return before?.length === now.length && firstDifference(before, now) < 0;
}

/** Blames the first party whose part differs, or who has stopped having one. */
function changeOf(
  cause: "tools" | "system_prompt",
  before: readonly Contribution[],
  now: readonly Contribution[],
): Change | null {
  if (before.at(-1)?.[1] === now.at(-1)?.[1]) return null;
  const found = firstDifference(before, now);
  const index = found < 0 ? now.length : found;
  const former = before[index];
  const hasLeft = former && !now.some(([plugin]) => plugin === former[0]);
  return { cause, at: 0, plugin: (hasLeft ? former : now[index])?.[0] ?? null };
}

function messageChange(sent: SentRequest, history: readonly Message[], draft: RequestDraft): Change | null {
  const { messages } = draft;
  const { broken, overlay } = sent;
  const sharedBefore = overlay?.at ?? sent.length;
  const sharedNow = sharedLength(history, messages);
  const brokenAt = broken?.at ?? sent.length;

  for (let at = Math.min(sharedBefore, sharedNow, brokenAt); at < lengthOf(sent); at++) {
    if (broken && at >= broken.at && at < sharedBefore) return { ...broken, at };
    const before = at < sharedBefore ? digestOf(history[at]) : overlay?.digests[at - sharedBefore];
    if (before === digestOf(messages[at])) continue;
    if (broken && at >= broken.at) return { ...broken, at };
    const plugin = at >= sharedNow ? editorAt(at, draft) : overlay?.plugin;
    return { cause: "messages", at, plugin: plugin ?? overlay?.plugin ?? null };
  }
  return null;
}

function lengthOf({ overlay, length }: SentRequest): number {
  return overlay ? overlay.at + overlay.digests.length : length;
}

function overlayOf(
  history: readonly Message[],
  messages: readonly Message[],
  draft: RequestDraft,
): Overlay | null {
  const at = sharedLength(history, messages);
  if (at === history.length && at === messages.length) return null;
  return { plugin: editorAt(at, draft), at, digests: messages.slice(at).map(digestOf) };
}

/** The last plugin to change what stands at that index, for this request alone. */
function editorAt(at: number, { edits }: RequestDraft): string | null {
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
