import type Anthropic from "@anthropic-ai/sdk";
import type { ContentBlock, Usage } from "@vellumai/plugin-api";
import {
  billingOf,
  type CallStart,
  callBlock,
  INCOMPLETE,
  type Metadata,
  parseArguments,
  startCall,
  usageOf,
  withoutOpenServerCalls,
} from "@vellumai/provider-kit";
import { isCutOff, type ProviderReply } from "@vellumai/runtime";
import { ReplyReader } from "../protocol.js";

type Event = Anthropic.RawMessageStreamEvent;
type Counts = Partial<Anthropic.MessageDeltaUsage> & { iterations?: (Counts & { type: string })[] };

const PLAIN_TEXT =
  /^\{"type":"content_block_delta","index":(\d+),"delta":\{"type":"text_delta","text":"([^"\\]*)"\} *\} *$/;

/** A block as it opened, and what its deltas have added. */
interface Open {
  readonly block: Anthropic.ContentBlock;
  readonly call: CallStart | undefined;
  /** Text, reasoning or arguments. */
  text: string;
  signature: string;
  readonly citations: Anthropic.TextCitation[];
}

export class MessagesReader extends ReplyReader<Event> {
  readonly #blocks = new Map<number, Open>();
  readonly #counts: Counts = {};
  #model = this.target.model;
  #stopReason: string | null = null;
  #refusal: string | undefined;
  #isStopped = false;

  /** Nearly every event is plain text in one fixed form, and parsing those is most of what a long reply costs. */
  override parse(data: string): Event {
    const [, index, text] = PLAIN_TEXT.exec(data) ?? [];
    if (text === undefined) return JSON.parse(data);
    return { type: "content_block_delta", index: Number(index), delta: { type: "text_delta", text } };
  }

  take(event: Event): boolean {
    switch (event.type) {
      case "content_block_delta":
        this.#extend(event);
        break;
      case "content_block_start":
        this.#open(event.index, event.content_block);
        break;
      case "message_start":
        this.#model = event.message.model || this.#model;
        this.#stopReason = event.message.stop_reason ?? null;
        this.#count(event.message.usage);
        for (const [index, block] of (event.message.content ?? []).entries()) this.#open(index, block);
        break;
      case "message_delta":
        this.#stopReason = event.delta.stop_reason ?? this.#stopReason;
        this.#refusal = event.delta.stop_details?.explanation ?? this.#refusal;
        this.#count(event.usage);
        break;
      case "message_stop":
        this.#isStopped = true;
    }
    return this.#isStopped;
  }

  finish(): ProviderReply {
    const stopReason = this.#stopReason;
    if (!this.#isStopped || stopReason === null) throw new Error(INCOMPLETE);
    if (stopReason === "schema_enforcement_failed") throw new Error(`The reply failed (${stopReason}).`);
    const blocks = [...this.#blocks.values()].map(toBlock);
    const content = isCutOff(stopReason) ? withoutOpenServerCalls(blocks) : blocks;
    const billing = billingOf(this.#counts, content);
    return { content, model: this.#model, stopReason, usage: this.#usage(), refusal: this.#refusal, billing };
  }

  #open(index: number, block: Anthropic.ContentBlock): void {
    const call =
      block.type === "tool_use" ? startCall(block.id ?? "", block.name, this.target.origin) : undefined;
    const { text, thinking, signature, citations, to } = block as Partial<
      Anthropic.ThinkingBlock & { text: string; citations: []; to: { model: string } }
    >;
    const open = {
      block,
      call,
      text: text ?? thinking ?? "",
      signature: signature ?? "",
      citations: citations ?? [],
    };
    this.#blocks.set(index, open);
    // A `fallback` block says that another model has taken over, and it is that one's price which applies.
    this.#model = to?.model ?? this.#model;
    if (call) this.onEvent({ type: "tool_input_delta", id: call.id, name: call.name, text: "" });
    else if (open.text) this.onEvent({ type: text ? "text_delta" : "thinking_delta", text: open.text });
  }

  #extend({ index, delta }: Anthropic.RawContentBlockDeltaEvent): void {
    const open = this.#blocks.get(index);
    if (!open) throw new SyntaxError("A delta came before its block.");
    switch (delta.type) {
      case "text_delta":
        open.text += delta.text;
        this.onEvent({ type: "text_delta", text: delta.text });
        break;
      case "thinking_delta":
        open.text += delta.thinking;
        this.onEvent({ type: "thinking_delta", text: delta.thinking });
        break;
      case "input_json_delta": {
        const { call } = open;
        open.text += delta.partial_json;
        if (call)
          this.onEvent({ type: "tool_input_delta", id: call.id, name: call.name, text: delta.partial_json });
        break;
      }
      case "signature_delta":
        open.signature += delta.signature;
        break;
      case "citations_delta":
        open.citations.push(delta.citation);
    }
  }

  /** Counts are totals, and one that an event leaves out has not changed. */
  #count(counts: Counts | undefined): void {
    Object.assign(
      this.#counts,
      Object.fromEntries(Object.entries(counts ?? {}).filter(([, count]) => count)),
    );
    if (counts) this.onEvent({ type: "usage", usage: this.#usage() });
  }

  /** The vendor's own compactions are billed, and are left out of its totals. */
  #usage(): Usage {
    const parts = [
      this.#counts,
      ...(this.#counts.iterations?.filter(({ type }) => type === "compaction") ?? []),
    ];
    const total = (name: Extract<keyof Counts, `${string}_tokens`>): number =>
      parts.reduce((sum, part) => sum + (part[name] ?? 0), 0);
    const [read, written] = [total("cache_read_input_tokens"), total("cache_creation_input_tokens")];
    return usageOf(total("input_tokens") + read + written, total("output_tokens"), read, written);
  }
}

function toBlock({ block, call, text, signature, citations }: Open): ContentBlock {
  if (block.type === "text") {
    return citations.length > 0
      ? { type: "text", text, providerMetadata: kept({ citations }) }
      : { type: "text", text };
  }
  if (block.type === "thinking") return { type: "thinking", thinking: text, signature };
  if (block.type === "redacted_thinking") return { type: "redacted_thinking", data: block.data };
  if ("input" in block || call) {
    const { id, name, input, ...fields } = block as Anthropic.ToolUseBlock | Anthropic.ServerToolUseBlock;
    const args = text || JSON.stringify(input ?? {});
    const { caller } = fields;
    if (call) return callBlock(call, args, caller && caller.type !== "direct" ? kept({ caller }) : undefined);
    return {
      type: "server_tool_use",
      id,
      name,
      input: parseArguments(args).input,
      providerMetadata: kept(fields),
    };
  }
  if ("tool_use_id" in block) {
    const { tool_use_id, content, ...fields } = block;
    return { type: "web_search_tool_result", tool_use_id, content, providerMetadata: kept(fields) };
  }
  // The runtime passes on blocks that it does not know, and Anthropic wants each back in its place.
  return { type: "vendor_block", providerMetadata: kept(block) } as unknown as ContentBlock;
}

function kept(fields: object): Metadata {
  return { anthropic: { fields } };
}
