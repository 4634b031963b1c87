/** Why a model is being called. Any other string is allowed too. */
export type LLMCallSite =
  | "mainAgent"
  | "subagentSpawn"
  | "heartbeatAgent"
  | "compactionAgent"
  | "callAgent"
  | "conversationTitle"
  | "memoryExtraction"
  | "memoryRetrieval"
  | "inference"
  | "vision"
  | (string & {});

/** How a model should answer. An absent setting is left to the vendor. */
export interface ModelSettings {
  temperature?: number;
  /** The most tokens that one reply may hold; the context budget keeps this much room free. */
  maxOutputTokens?: number;
  /** Turns reasoning off or on, or gives it a budget. */
  thinking?: boolean | { budgetTokens: number };
  /** Whether the model may, must or must not call a tool, or which one it must call. */
  toolChoice?: "auto" | "none" | "required" | { name: string };
  /** Options by vendor name, passed on unchanged. */
  providerOptions?: Record<string, Record<string, unknown>>;
}

/** Tokens, as the provider counted them, and what they cost. */
export interface Usage {
  /** The whole prompt, cached tokens included. */
  readonly inputTokens: number;
  /** The reply, reasoning included. */
  readonly outputTokens: number;
  /** The part of `inputTokens` that was read from the prompt cache. */
  readonly cacheReadTokens?: number;
  /** The part of `inputTokens` that was written to the prompt cache. */
  readonly cacheWriteTokens?: number;
  /** In US dollars. Absent if the price of any counted call is unknown. */
  readonly costUsd?: number;
  /** Set if some of the tokens, or a part of their price, is the runtime's estimate. */
  readonly isEstimated?: true;
}

/** How a provider call failed. Only `rate_limit` and `unavailable` are retried. */
export type ProviderErrorKind =
  "context_overflow" | "rate_limit" | "unavailable" | "auth" | "invalid_request";

/** An error as plugins see it: a frozen copy. */
export interface RunError extends Error {
  /** The runtime's stable code for it. */
  readonly code?: string;
  /** Set when a provider failed. */
  readonly kind?: ProviderErrorKind;
  /** With the code `aborted_by_hook`: who stopped the run. */
  readonly plugin?: string;
  /** With `plugin`: its `abortReason`, or how its hook failed. */
  readonly reason?: string;
}

/** A model that the embedder configured. */
export interface ModelProfileInfo {
  /** What to put in `modelProfile` to route a call here. */
  readonly key: string;
  /** A name for people; the key unless one was configured. */
  readonly label: string;
  /** What the embedder says the profile is for. */
  readonly description: string | null;
  /** True for the one profile that takes unrouted calls. */
  readonly isActive: boolean;
  /** Only for Vellum plugins, and always false: every listed profile can be used. */
  readonly isDisabled: boolean;
  /** Only for Vellum plugins, and always false: a profile has one model. */
  readonly isMix: boolean;
  readonly model: string;
  /** The size of its context window. */
  readonly maxInputTokens: number;
  /** True unless the embedder says that the model takes no images. */
  readonly supportsVision: boolean;
}
