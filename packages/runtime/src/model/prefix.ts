import type { Message } from "@vellumai/plugin-api";
import type { RequestEntry } from "../log/entries.js";
import type { Journal } from "../log/journal.js";
import { tokensOf } from "../log/message.js";
import { deepFreeze } from "../log/plain.js";
import type { PrefixChange, SentRequest } from "../log/sent.js";
import { textTokens } from "../log/tokens.js";
import type { Catalog } from "../plugins/catalog.js";
import type { ModelCall, ModelCaller } from "./call.js";
import { changeOf, isSame, systemContributions, toolContributions } from "./contributions.js";
import { lengthOf, messageChange, overlayOf } from "./overlay.js";
import { firstStaleThinking, thinkingRemover } from "./thinking.js";

type Watched = ModelCaller & { readonly journal: Journal; readonly systemDigest: string };

/**
 * Compares a main request with the one before it, says who broke the prefix, strips the thinking that the
 * break voided, and logs what the next comparison needs. With no edits, it never reads the history.
 */
export function watchPrefix(caller: Watched, allTools: Catalog, call: ModelCall): readonly Message[] {
  const { journal, ids } = caller;
  const { history, sent, reply } = journal.state;
  const system = systemContributions(caller.systemDigest, call);
  const tools = toolContributions(allTools, call);
  let { messages } = call;

  if (sent) {
    const change =
      changeOf("tools", sent.tools, tools) ??
      changeOf("system_prompt", sent.system, system) ??
      messageChange(sent, history.messages, call);
    if (change) announce(caller, change, sent, call);
    const remove = thinkingRemover(
      messages,
      change?.at ?? firstStaleThinking(messages, lengthOf(sent), reply),
    );
    if (remove) {
      const isPlain = messages === history.messages;
      journal.edit(ids, remove(history.messages), null, null);
      messages = isPlain ? history.messages : remove(messages);
    }
  }

  const entry: { -readonly [Key in keyof RequestEntry]: RequestEntry[Key] } = { type: "request" };
  const overlay = overlayOf(history.messages, messages, call);
  const extra = overlay ? Math.max(0, tokensOf(messages) - history.tokens) : 0;
  const overhead = call.catalog.tokens + textTokens(call.systemPrompt ?? "") + extra;
  if (!isSame(sent?.system, system)) entry.system = deepFreeze(system);
  if (!isSame(sent?.tools, tools)) entry.tools = deepFreeze(tools);
  if (sent?.overhead !== overhead) entry.overhead = overhead;
  if (overlay) entry.overlay = deepFreeze(overlay);
  if (call.catalog !== allTools) entry.offered = call.catalog.names;
  journal.add(ids, entry);
  return messages;
}

/** Vendors cache the tools first, then the system prompt, then the messages. */
function announce(
  { emit, ids, journal }: Watched,
  { plugin, cause, at }: PrefixChange,
  sent: SentRequest,
  call: ModelCall,
): void {
  let kept = tokensOf(call.messages.slice(0, at));
  if (cause !== "tools") kept += call.catalog.tokens;
  if (cause !== "tools" && cause !== "system_prompt") kept += textTokens(call.systemPrompt ?? "");
  const tokensLost = Math.round(Math.max(0, sent.tokens - kept) * journal.state.tokenScale);
  emit(Object.freeze({ type: "prefix_changed", ...ids, plugin, cause, tokensLost }));
}
