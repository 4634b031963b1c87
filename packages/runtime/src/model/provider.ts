import type {
  ContentBlock,
  ErrorData,
  JsonSchema,
  Message,
  ModelSettings,
  ToolSpec,
  Usage,
} from "@vellumai/plugin-api";

/** One model behind one API. The runtime does the retrying, so a provider makes a single attempt. */
export interface Provider {
  name: string;
  model: string;
  /** Who bills for the model, by the price catalogue's name for them. Absent if nobody is known to. */
  vendor?: string;
  /** True if it asks for the prompt cache that lasts an hour, which costs more to write. */
  cachesForAnHour?: boolean;
  /** The window to assume until more is known. A profile's `maxInputTokens` replaces it. */
  assumedInputTokens?: number;
  /** For a server that cuts long prompts silently: asks it for the real window. Undefined if it does not say. */
  fetchInputTokens?(signal: AbortSignal): Promise<number | undefined>;
  /** False if the model is known to take no images. A profile's `supportsVision` replaces it. */
  supportsVision?: boolean;
  /** Rejects with a `ProviderError`. A stream that ends with no end marker is an `unavailable` one. */
  sendMessage(messages: readonly Message[], options: ProviderOptions): Promise<ProviderReply>;
}

export interface ProviderOptions {
  systemPrompt: string | null;
  /** The same frozen array for as long as the tools stay the same, so work on it can be cached. */
  tools: readonly ToolSpec[];
  settings: ModelSettings;
  /** What the turn's answer must fit. The messages ask for it too, so a provider may ignore it. */
  outputSchema?: JsonSchema;
  /** If false, the model must be told of each image in words. */
  supportsVision?: boolean;
  /** A key for a `WeakMap`: one object for each conversation in memory. A side call has none. */
  conversation?: object;
  signal: AbortSignal;
  onEvent(event: ProviderEvent): void;
}

/** Every event shows that the stream is alive, even a delta of empty text, which is not announced. */
export type ProviderEvent =
  | { type: "text_delta" | "thinking_delta"; text: string }
  /** More of a call's arguments, as JSON text. A call's first delta may be empty. */
  | { type: "tool_input_delta"; id: string; name: string; text: string }
  /** All that the vendor has counted so far, which is what the call costs if it goes no further. */
  | { type: "usage"; usage: Usage }
  | RequestAdapted;

/** The server took the request only in another form. The runtime announces it. */
export interface RequestAdapted {
  type: "request_adapted";
  changes: readonly string[];
  /** The refusal that led to the changes. */
  error: ErrorData;
  /** True if that was a refusal of this very request. */
  isNew: boolean;
}

export interface ProviderReply {
  content: ContentBlock[];
  model: string;
  /** The vendor's own word, such as `end_turn`, `max_tokens`, `length`, `pause_turn` or `refusal`. */
  stopReason: string | null;
  usage: Usage;
  /** The vendor's explanation, if the model declined to answer. */
  refusal?: string;
  billing?: Billing;
}

/** What a call costs beyond its tokens at the usual rate. */
export interface Billing {
  /** The service tier that answered, such as `flex`, unless it was the usual one. */
  tier?: string;
  webSearches?: number;
  fileSearches?: number;
  /** The part of `usage.cacheWriteTokens` that is kept for an hour. */
  hourCacheWriteTokens?: number;
  /** True if something else was billed, which these do not cover. */
  isUncertain?: boolean;
}

/** Dollars for a million tokens. Cached tokens cost the same as `input` unless they have a price. */
export interface Price {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
}

/** A provider, with what the runtime must know to use it. */
export interface Profile {
  provider: Provider;
  /** The context window. By default what the provider assumes, or 200,000. */
  maxInputTokens?: number;
  /** Replaces the catalogue's price. */
  price?: Price;
  settings?: ModelSettings;
  /** The key of the profile that takes a call when this one is down, throttled or refuses the key. */
  fallback?: string;
  label?: string;
  description?: string;
  /** If false, the model is told of each image in words. True unless the provider knows better. */
  supportsVision?: boolean;
}
