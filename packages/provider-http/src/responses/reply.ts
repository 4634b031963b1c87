import type { ContentBlock, ModelSettings, Usage } from "@vellumai/plugin-api";
import {
  billingOf,
  type CallStart,
  callBlock,
  INCOMPLETE,
  type Metadata,
  startCall,
  usageOf,
} from "@vellumai/provider-kit";
import type { ProviderReply } from "@vellumai/runtime";
import type { Responses } from "openai/resources";
import { Refusal, ReplyReader } from "../protocol.js";
import type { ItemData } from "./history.js";

type Event = Responses.ResponseStreamEvent;
type Item = Responses.ResponseOutputItem;

const MIN_OUTPUT_TOKENS = 16;

interface Open {
  item: Item;
  readonly call: CallStart | undefined;
  /** Its deltas so far: text, reasoning or arguments. */
  streamed: string;
}

/** Items are told apart by position, since some gateways give an item a new id in every event. */
export class ResponsesReader extends ReplyReader<Event> {
  readonly #items = new Map<number, Open>();
  #response: Responses.Response | undefined;

  take(event: Event): boolean {
    switch (event.type) {
      case "response.output_text.delta":
      case "response.refusal.delta":
      case "response.reasoning_text.delta":
      case "response.reasoning_summary_text.delta":
      case "response.function_call_arguments.delta":
        this.#extend(this.#items.get(event.output_index), event.delta);
        break;
      case "response.reasoning_summary_part.added":
        if (event.summary_index > 0) this.#extend(this.#items.get(event.output_index), "\n\n");
        break;
      case "response.output_item.added":
        this.#open(event.output_index, event.item);
        break;
      case "response.output_item.done":
        this.#close(event.output_index, event.item);
        break;
      case "response.failed":
      case "response.completed":
      case "response.incomplete": {
        const { response } = event;
        if (response.usage) this.onEvent({ type: "usage", usage: usageIn(response) });
        if (event.type === "response.failed") throw new Refusal({ body: { error: response.error } });
        if (this.#items.size === 0)
          for (const [index, item] of (response.output ?? []).entries()) this.#close(index, item);
        this.#response = response;
      }
    }
    return this.#response !== undefined;
  }

  finish(): ProviderReply {
    const response = this.#response;
    if (!response) throw new Error(INCOMPLETE);
    const items = [...this.#items.values()];
    const isRefused = items.some(
      ({ item }) => item.type === "message" && item.content?.some(({ type }) => type === "refusal"),
    );
    const usage = usageIn(response);
    // llama.cpp calls a reply complete even when the cap has cut it.
    const isAtCap = !this.target.isOwn && usage.outputTokens >= (capOf(this.call.settings) ?? Infinity);
    const isCut = response.status === "incomplete" || isAtCap;
    const ending = isRefused ? "refusal" : items.some(({ call }) => call) ? "tool_calls" : "stop";
    const cut =
      response.incomplete_details?.reason === "content_filter" ? "content_filter" : "max_output_tokens";
    const content = items.map(toBlock);
    return {
      content,
      model: response.model || this.target.model,
      stopReason: isCut || response.incomplete_details ? cut : ending,
      usage,
      billing: billingOf(response.usage, content, response.service_tier),
    };
  }

  #open(index: number, item: Item): Open {
    const call =
      item.type === "function_call"
        ? startCall(item.call_id ?? "", item.name, this.target.origin)
        : undefined;
    const open = { item, call, streamed: "" };
    this.#items.set(index, open);
    if (call) this.#extend(open, "");
    return open;
  }

  /** The finished item has the last word. What it adds to its deltas is shown now. */
  #close(index: number, item: Item): void {
    const open = this.#items.get(index) ?? this.#open(index, item);
    const text = textIn(item);
    open.item = item;
    if (text.length > open.streamed.length && text.startsWith(open.streamed)) {
      this.#extend(open, text.slice(open.streamed.length));
    }
  }

  #extend(open: Open | undefined, text: string): void {
    if (!open) throw new SyntaxError("A delta came before its item.");
    const { call, item } = open;
    open.streamed += text;
    if (call) this.onEvent({ type: "tool_input_delta", id: call.id, name: call.name, text });
    else this.onEvent({ type: item.type === "reasoning" ? "thinking_delta" : "text_delta", text });
  }
}

export function capOf({ maxOutputTokens }: ModelSettings): number | undefined {
  return maxOutputTokens && Math.max(MIN_OUTPUT_TOKENS, maxOutputTokens);
}

function textIn(item: Item): string {
  if (item.type === "function_call") return item.arguments ?? "";
  if (item.type === "reasoning") {
    return (item.content?.length ? item.content : (item.summary ?? [])).map(({ text }) => text).join("\n\n");
  }
  const parts = item.type === "message" ? (item.content ?? []) : [];
  return parts.map((part) => (part.type === "refusal" ? part.refusal : part.text)).join("");
}

function toBlock({ item, call, streamed }: Open): ContentBlock {
  const text = textIn(item) || streamed;
  const itemId = item.id ?? undefined;
  if (call) return callBlock(call, text, kept({ itemId }));
  if (item.type === "message") {
    const annotations = item.content?.flatMap((part) => ("annotations" in part && part.annotations) || []);
    const data = { itemId, phase: item.phase, annotations: annotations?.length ? annotations : undefined };
    return { type: "text", text, providerMetadata: kept(data) };
  }
  if (item.type === "reasoning") {
    const data = {
      itemId,
      reasoningEncryptedContent: item.encrypted_content ?? undefined,
      isVerbatim: Boolean(item.content?.length),
    };
    return { type: "thinking", thinking: text, signature: "", providerMetadata: kept(data) };
  }
  const { type, id, ...input } = item;
  return {
    type: "server_tool_use",
    id: id ?? "",
    name: type,
    input,
    providerMetadata: kept({ isItem: true }),
  };
}

function kept(data: ItemData): Metadata {
  return { openai: Object.fromEntries(Object.entries(data).filter(([, value]) => value)) };
}

function usageIn({ usage }: Responses.Response): Usage {
  const cache: { cached_tokens?: number; cache_write_tokens?: number } = usage?.input_tokens_details ?? {};
  return usageOf(usage?.input_tokens, usage?.output_tokens, cache.cached_tokens, cache.cache_write_tokens);
}
