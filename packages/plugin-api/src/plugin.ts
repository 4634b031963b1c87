import type { HookFunction } from "./contexts/base.js";
import type { PostCompactContext, PreCompactContext } from "./contexts/compaction.js";
import type {
  ConversationDeletedContext,
  ConversationsClearedContext,
  InitContext,
  ShutdownContext,
} from "./contexts/lifecycle.js";
import type {
  ModelTextContext,
  PostModelCallContext,
  PreModelCallContext,
  RetrieveContext,
} from "./contexts/model.js";
import type {
  PostEventContext,
  PostToolUseContext,
  PreToolUseContext,
  ToolOutputContext,
} from "./contexts/tool.js";
import type {
  RestoreQuotesContext,
  StopContext,
  TurnContext,
  UserInputContext,
  UserPromptSubmitContext,
} from "./contexts/turn.js";
import type { Instrument } from "./instrument.js";
import type { ToolDefinition, TypedSchema } from "./tools.js";

/** Every hook, with its context. */
export interface HookContexts {
  /** The plugin is loading. */
  init: InitContext;
  /** A message has arrived and is not stored yet. */
  "user-input": UserInputContext;
  /** A run has started. */
  "turn-begin": TurnContext;
  /** The model history holds quotes, whose text is not stored with it. */
  "restore-quotes": RestoreQuotesContext;
  /** The user's message is about to join the model history. */
  "user-prompt-submit": UserPromptSubmitContext;
  /** A model is about to be called. */
  "pre-model-call": PreModelCallContext;
  /** Every hook has passed a request, so its text may go to other services too. */
  retrieve: RetrieveContext;
  /** More of a reply's text has arrived, and nobody has been shown it yet. */
  "model-text": ModelTextContext;
  /** A model has replied, or its provider has refused. */
  "post-model-call": PostModelCallContext;
  /** A tool call needs a verdict. */
  "pre-tool-use": PreToolUseContext;
  /** A running tool has more progress to show. */
  "tool-output": ToolOutputContext;
  /** A tool call has its result. */
  "post-tool-use": PostToolUseContext;
  /** A reply or a result has been stored. */
  "post-event": PostEventContext;
  /** Old messages are about to be summarised. */
  "pre-compact": PreCompactContext;
  /** The model history has been made smaller. */
  "post-compact": PostCompactContext;
  /** The loop has ended. */
  stop: StopContext;
  /** A run is over; its caller still waits. */
  "turn-end": TurnContext;
  /** A conversation is gone. */
  "conversation-deleted": ConversationDeletedContext;
  /** All conversations are gone. */
  "conversations-cleared": ConversationsClearedContext;
  /** The plugin is unloading. */
  shutdown: ShutdownContext;
}

/** The name of a hook. */
export type HookName = keyof HookContexts;

/** A plugin's hooks, by name. */
export type PluginHooks = { [Name in HookName]?: HookFunction<HookContexts[Name]> };

/**
 * A hook's or tool's context in a plugin that has a config.schema file, with its checked settings as `config`.
 * `Schema` is the type of that zod schema or, for a JSON Schema, of the settings themselves.
 */
export type WithConfig<Context, Schema> = Context & {
  readonly config: Readonly<Schema extends TypedSchema<infer Output> ? Output : Schema>;
};

/** Hooks and tools under one name. */
export interface Plugin {
  /** Unique in a runtime. It names the plugin in errors and events, and keys its `host.store`. */
  name: string;
  /** Hooks run one at a time, in the order of their plugins. */
  hooks?: PluginHooks;
  /** Offered to the model, and gated like any other tool. */
  tools?: readonly ToolDefinition[];
  /** Moves the plugin to that end of every chain. */
  order?: "first" | "last";
  /** If true, a failure in a hook with writable fields ends the run, and what it was to vet is dropped. */
  critical?: boolean;
  /** Observes runs, model attempts, tools and hooks. */
  instrument?: Instrument;
}
