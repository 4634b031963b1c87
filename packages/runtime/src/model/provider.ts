import type { ContentBlock, Message, ModelSettings, ToolSpec, Usage } from "@vellumai/plugin-api";

/** One model behind one API. The runtime does the retrying, so a provider makes a single attempt. */
export interface Provider {
  name: string;
  model: string;
  /** Rejects with a `ProviderError`. A stream that ends with no end marker is an `unavailable` one. */
  sendMessage(messages: readonly Message[], options: ProviderOptions): Promise<ProviderReply>;
}

export interface ProviderOptions {
  systemPrompt: string | null;
  /** The same frozen array for as long as the tools stay the same, so work on it can be cached. */
  tools: readonly ToolSpec[];
  settings: ModelSettings;
  signal: AbortSignal;
  onEvent(event: ProviderEvent): void;
}

/** A delta of empty text is not announced, but shows that the stream is alive. */
export interface ProviderEvent {
  type: "text_delta" | "thinking_delta";
  text: string;
}

export interface ProviderReply {
  content: ContentBlock[];
  model: string;
  /** The vendor's own word, such as `end_turn`, `max_tokens`, `length`, `pause_turn` or `refusal`. */
  stopReason: string | null;
  usage: Usage;
}

/** A provider, with what the runtime must know to use it. */
export interface Profile {
  provider: Provider;
  /** The context window. 200,000 by default. */
  maxInputTokens?: number;
  settings?: ModelSettings;
  /** The key of the profile that takes a call when this one is down, throttled or refuses the key. */
  fallback?: string;
  label?: string;
  description?: string;
  /** True by default. */
  supportsVision?: boolean;
}
