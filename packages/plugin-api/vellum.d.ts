/**
 * What only plugins written for Vellum Assistant use: values that the loader supplies to plugins from files,
 * and fields that this runtime ignores. They are declared on request:
 * `"types": ["@vellumai/plugin-api/vellum"]` in tsconfig.json. New plugins use `ctx.host` instead.
 */
import type { Completion, LLMCallSite, Message, ModelProfileInfo, ToolSpec } from "@vellumai/plugin-api";

/** How `sendMessage` calls the model. */
export interface VellumSendOptions {
  systemPrompt?: string | null;
  tools?: readonly ToolSpec[];
  config?: { callSite?: LLMCallSite; overrideProfile?: string; max_tokens?: number; temperature?: number };
  signal?: AbortSignal;
}

/** One profile's model. A call goes through `host.callModel`. */
export interface VellumProvider {
  /** The profile's key. */
  readonly name: string;
  sendMessage(messages: Message[], options?: VellumSendOptions): Promise<Completion>;
}

declare module "@vellumai/plugin-api" {
  interface ToolDefinition<Input> {
    /** Never read. */
    executionTarget?: "sandbox" | "host";
  }
  interface ToolContext {
    /** Never supplied, so test for it first. */
    readonly requestSecret?: (request: Record<string, unknown>) => Promise<unknown>;
  }
  interface FileContent {
    /** The embedder's id for the file, which is stored and never read. */
    _attachmentId?: string;
  }

  /** The names of the hooks that Vellum Assistant has. */
  export const HOOKS: {
    readonly INIT: "init";
    readonly SHUTDOWN: "shutdown";
    readonly USER_PROMPT_SUBMIT: "user-prompt-submit";
    readonly PRE_MODEL_CALL: "pre-model-call";
    readonly POST_MODEL_CALL: "post-model-call";
    readonly POST_TOOL_USE: "post-tool-use";
    readonly POST_COMPACT: "post-compact";
    readonly STOP: "stop";
    readonly CONVERSATION_DELETED: "conversation-deleted";
    readonly CONVERSATIONS_CLEARED: "conversations-cleared";
  };
  /** The risk levels, by name. */
  export const RiskLevel: { readonly Low: "low"; readonly Medium: "medium"; readonly High: "high" };
  /** An apology, which also marks an exchange for `quarantineRefusedExchanges`. */
  export const REFUSAL_FALLBACK_TEXT: string;
  /** Ends a nudge, and asks the model not to mention it. */
  export const INTERNAL_NUDGE_OUTPUT_SUPPRESSION: string;
  /** Whether a stop reason means, in any vendor's word, that the output limit cut the reply. */
  export function isMaxTokensStopReason(stopReason: string | null | undefined): boolean;
  /** Whether it is a user message that holds results and nothing else. */
  export function isToolResultMessage(message: Message): boolean;
  /** The place of the last user message with a tool's result, or -1. */
  export function lastToolResultUserMessageIndex(messages: readonly Message[]): number;
  /** Drops each reply that is `REFUSAL_FALLBACK_TEXT`, back through its prompt. */
  export function quarantineRefusedExchanges(history: readonly Message[]): {
    messages: Message[];
    droppedExchanges: number;
  };
  /** The same as `host.profiles`. It works from `init` to `shutdown`, as the next two do. */
  export function getModelProfiles(): ModelProfileInfo[];
  /** Whether a profile, named by its key or its model, takes images. */
  export function doesSupportVision(profile: string | ModelProfileInfo): boolean;
  /** The active profile's model, or the named one's; null if there is no such profile. */
  export function getConfiguredProvider(
    callSite: LLMCallSite,
    options?: { overrideProfile?: string; forceOverrideProfile?: boolean },
  ): Promise<VellumProvider | null>;
}
