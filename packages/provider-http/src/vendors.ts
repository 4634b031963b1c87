import type { Effort } from "@vellumai/provider-kit";

export type ProtocolName = "messages" | "responses" | "chat";

/** All that differs between vendors. What they refuse is in the provider kit, since it holds on any path. */
export interface Vendor {
  /** Starts the names of its `_API_KEY` and `_BASE_URL` variables. */
  readonly env: string;
  /** Its own address, where it needs a key unless `isLocal`. */
  readonly url?: string;
  readonly isLocal?: true;
  /** Chat Completions by default. */
  readonly protocol?: ProtocolName;
  /** The protocol at its own address, if that differs. */
  readonly ownProtocol?: ProtocolName;
  /** Who bills for it, and its key in `providerOptions`, if not the row's name. */
  readonly alias?: string;
  /** A window that its current models all have. */
  readonly maxInputTokens: number;
  /** True if it has Ollama's API for asking the real one. */
  readonly reportsWindow?: true;
  readonly mediaTypes?: readonly string[];
  /** How it holds a reply to a schema: by words in the cached prompt, or by a grammar that rules out calls. */
  readonly outputSchema?: "prompt" | "grammar";
  /** Chat Completions: the fields that set reasoning, if not `reasoning_effort`. */
  readonly thinking?: (effort: Effort) => object;
  /** Chat Completions: the field for reasoning that another server wrote. Without one it is left out. */
  readonly reasoningField?: "reasoning_content" | "reasoning";
  /** Chat Completions: true if it reports usage unasked, and refuses `stream_options`. */
  readonly volunteersUsage?: true;
  /** Chat Completions: true if it passes `cache_control` on to Claude. */
  readonly relaysCacheControl?: true;
}

const IMAGES = ["image/jpeg", "image/png", "image/gif", "image/webp"];
const OPENAI = {
  env: "OPENAI",
  url: "https://api.openai.com/v1",
  maxInputTokens: 128_000,
  outputSchema: "prompt",
} as const;

export const VENDORS: Readonly<Record<string, Vendor>> = {
  anthropic: {
    env: "ANTHROPIC",
    url: "https://api.anthropic.com/v1",
    protocol: "messages",
    maxInputTokens: 200_000,
    outputSchema: "prompt",
  },
  openai: { ...OPENAI, ownProtocol: "responses" },
  "openai-responses": { ...OPENAI, protocol: "responses", alias: "openai" },
  google: {
    env: "GEMINI",
    url: "https://generativelanguage.googleapis.com/v1beta/openai",
    maxInputTokens: 1_000_000,
    outputSchema: "grammar",
  },
  openrouter: {
    env: "OPENROUTER",
    url: "https://openrouter.ai/api/v1",
    maxInputTokens: 128_000,
    thinking: (effort) => ({ reasoning: { effort } }),
    reasoningField: "reasoning",
    relaysCacheControl: true,
  },
  groq: {
    env: "GROQ",
    url: "https://api.groq.com/openai/v1",
    maxInputTokens: 128_000,
    mediaTypes: IMAGES,
    outputSchema: "grammar",
  },
  mistral: {
    env: "MISTRAL",
    url: "https://api.mistral.ai/v1",
    maxInputTokens: 128_000,
    mediaTypes: IMAGES,
    outputSchema: "grammar",
    thinking: (effort) => ({ reasoning_effort: effort === "none" ? effort : "high" }),
    volunteersUsage: true,
  },
  deepseek: {
    env: "DEEPSEEK",
    url: "https://api.deepseek.com",
    maxInputTokens: 128_000,
    mediaTypes: IMAGES,
    thinking: (effort) => ({ thinking: { type: effort === "none" ? "disabled" : "enabled" } }),
    reasoningField: "reasoning_content",
  },
  xai: {
    env: "XAI",
    url: "https://api.x.ai/v1",
    maxInputTokens: 128_000,
    mediaTypes: ["image/jpeg", "image/png"],
    outputSchema: "grammar",
  },
  ollama: {
    env: "OLLAMA",
    url: "http://localhost:11434/v1",
    isLocal: true,
    maxInputTokens: 128_000,
    reportsWindow: true,
    mediaTypes: ["image/jpeg", "image/png", "image/webp"],
    outputSchema: "grammar",
    reasoningField: "reasoning",
  },
  "openai-compatible": {
    env: "OPENAI_COMPATIBLE",
    maxInputTokens: 128_000,
    reasoningField: "reasoning_content",
  },
};
