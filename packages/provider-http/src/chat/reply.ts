import type { ContentBlock, Usage } from "@vellumai/plugin-api";
import { billingOf, INCOMPLETE, ThinkTags, usageOf } from "@vellumai/provider-kit";
import type { ProviderReply } from "@vellumai/runtime";
import type { ChatCompletionChunk, CompletionUsage } from "openai/resources";
import { Refusal, ReplyReader } from "../protocol.js";
import { type CallDelta, Calls } from "./calls.js";
import type { ReasoningData } from "./history.js";

/** DeepSeek and Kimi each have their own name for cached tokens. OpenRouter and xAI say what they billed. */
type Counts = CompletionUsage & {
  prompt_cache_hit_tokens?: number;
  cached_tokens?: number;
  cost?: number;
  is_byok?: boolean;
  cost_details?: { upstream_inference_cost?: number };
  cost_in_usd_ticks?: number;
  prompt_tokens_details?: { cache_write_tokens?: number };
};

interface Detail {
  type: string;
  index?: number;
  text?: string;
  summary?: string;
}

/** OpenAI's delta, with what other servers add to it. */
interface Delta extends Pick<ChatCompletionChunk.Choice.Delta, "refusal" | "function_call"> {
  content?: string | { type: string; text?: string; thinking?: { text?: string }[] }[] | null;
  reasoning_content?: string | null;
  reasoning?: string | null;
  reasoning_details?: Detail[] | null;
  tool_calls?: CallDelta[] | null;
}

interface Chunk extends Pick<ChatCompletionChunk, "model" | "service_tier"> {
  choices?: {
    index?: number;
    delta?: Delta;
    finish_reason?: string | null;
    usage?: Counts;
    error?: object;
  }[];
  usage?: Counts | null;
  x_groq?: { usage?: Counts };
  /** Only llama.cpp sends these. */
  timings?: object;
}

const TICKS_PER_DOLLAR = 1e10;
const FAILED = /error|insufficient_system_resource|abort|malformed/i;
/** Far more characters than a token of a schema ever has. */
const MOST_CHARS_PER_TOKEN = 10;
const TOOLS_IGNORED = {
  code: "provider_error",
  message: "The server showed the model no tools. Its chat template may have no place for them.",
} as const;

export class ChatReader extends ReplyReader<Chunk> {
  readonly #calls = new Calls(this.target.origin, this.onEvent);
  readonly #details: Detail[] = [];
  readonly #tags = new ThinkTags((kind, text) =>
    kind === "text" ? this.#say(text) : this.#think(text, undefined),
  );
  #model = this.target.model;
  #text = "";
  #thinking = "";
  #field: ReasoningData["field"];
  #stopReason = "";
  #isRefused = false;
  #tier: Chunk["service_tier"];
  #counts: Counts | undefined;
  #usage: Usage = usageOf(0, 0, 0, 0);

  take(chunk: Chunk): boolean {
    const choice = chunk.choices?.[0];
    const counts = chunk.usage ?? choice?.usage ?? chunk.x_groq?.usage;
    this.#model = chunk.model || this.#model;
    this.#tier = chunk.service_tier ?? this.#tier;
    this.#counts = counts ?? this.#counts;
    if (counts) this.#count(counts);
    if (counts?.prompt_tokens && chunk.timings) this.#checkTools();
    if (choice?.error) throw new Refusal({ body: choice });
    if (choice?.delta) this.#extend(choice.delta);
    this.#stopReason = choice?.finish_reason || this.#stopReason;
    // Usage may still follow the finish reason, so only `[DONE]` or the stream's end ends the reply.
    return false;
  }

  finish(isDone: boolean): ProviderReply {
    this.#tags.end();
    const calls = this.#calls.blocks();
    const content: ContentBlock[] = [];
    if (this.#thinking || this.#details.length > 0) {
      const data =
        this.#details.length > 0 ? { details: this.#details } : this.#field && { field: this.#field };
      const metadata = data && { providerMetadata: { [this.target.origin]: data } };
      content.push({ type: "thinking", thinking: this.#thinking, signature: "", ...metadata });
    }
    if (this.#text) content.push({ type: "text", text: this.#text });
    content.push(...calls);

    const implied = isDone && content.length > 0 && (calls.length > 0 ? "tool_calls" : "stop");
    const reason = this.#stopReason || implied;
    if (!reason) throw new Error(INCOMPLETE);
    if (FAILED.test(reason)) throw new Error(`The reply failed (${reason}).`);
    const stopReason = this.#isRefused ? "refusal" : reason === "model_length" ? "length" : reason;
    const billing = billingOf(this.#counts, content, this.#tier);
    return { content, model: this.#model, stopReason, usage: this.#usage, billing };
  }

  #extend(delta: Delta): void {
    const { content, refusal, tool_calls: calls, function_call: call } = delta;
    if (delta.reasoning_content) this.#think(delta.reasoning_content, "reasoning_content");
    else if (delta.reasoning) this.#think(delta.reasoning, "reasoning");
    if (delta.reasoning_details) for (const detail of delta.reasoning_details) this.#detail(detail);

    if (typeof content === "string") {
      if (content) this.#tags.write(content);
    } else if (content) {
      for (const { text, thinking = [] } of content) {
        for (const part of thinking) this.#think(part.text ?? "", "content");
        if (text) this.#tags.write(text);
      }
    }
    if (refusal) {
      this.#isRefused = true;
      this.#say(refusal);
    }
    if (calls) for (const piece of calls) this.#calls.take(piece);
    else if (call?.name || call?.arguments) this.#calls.take({ function: call });
  }

  /** llama.cpp drops tools without a word, which shows only if the whole prompt is too short to hold them. */
  #checkTools(): void {
    if (this.#usage.inputTokens * MOST_CHARS_PER_TOKEN >= JSON.stringify(this.call.tools).length) return;
    this.onEvent({ type: "request_adapted", changes: ["tools"], error: TOOLS_IGNORED, isNew: false });
  }

  #say(text: string): void {
    this.#text += text;
    this.onEvent({ type: "text_delta", text });
  }

  #think(text: string, field: ReasoningData["field"]): void {
    this.#thinking += text;
    this.#field ??= field;
    this.onEvent({ type: "thinking_delta", text });
  }

  /** OpenRouter streams a detail in pieces, with its signature last, and wants it back whole. */
  #detail(piece: Detail): void {
    const last = this.#details.at(-1);
    const key = piece.type === "reasoning.text" ? "text" : piece.type === "reasoning.summary" && "summary";
    if (!key || last?.type !== piece.type || last.index !== piece.index) {
      this.#details.push(piece);
      return;
    }
    const given = Object.entries(piece).filter(([, value]) => value);
    Object.assign(last, Object.fromEntries(given), { [key]: (last[key] ?? "") + (piece[key] ?? "") });
  }

  #count({ prompt_tokens: input, prompt_tokens_details: details, ...counts }: Counts): void {
    // xAI and Gemini count reasoning only in the total.
    const output = Math.max(counts.completion_tokens ?? 0, input ? (counts.total_tokens ?? 0) - input : 0);
    const read = details?.cached_tokens || counts.prompt_cache_hit_tokens || counts.cached_tokens;
    this.#usage = usageOf(input, output, read, details?.cache_write_tokens);
    // With the user's own key, OpenRouter bills only its fee, and the vendor the rest.
    const upstream = (counts.is_byok && counts.cost_details?.upstream_inference_cost) || 0;
    const costUsd =
      this.target.origin === "openrouter"
        ? (counts.cost ?? 0) + upstream
        : (counts.cost_in_usd_ticks ?? 0) / TICKS_PER_DOLLAR;
    if (costUsd) this.#usage = { ...this.#usage, costUsd };
    this.onEvent({ type: "usage", usage: this.#usage });
  }
}
