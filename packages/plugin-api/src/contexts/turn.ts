import type { ContentBlock, JsonObject, Message } from "../messages.js";
import type { RunError, Usage } from "../models.js";
import type { AgentLoopExitReason, RunScope } from "../runs.js";
import type { BaseHookContext, RunHookContext } from "./base.js";

/** `user-input`: runs before the message is stored anywhere, so this is where to redact it. */
export interface UserInputContext extends BaseHookContext {
  /** The tenant, or null. */
  readonly tenantId: string | null;
  /** The conversation that the message is for, which may not exist yet. */
  readonly conversationId: string;
  /** Who sent it, or null. */
  readonly userId: string | null;
  /** The conversation's metadata, or what it is about to be created with. */
  readonly metadata: JsonObject;
  /** What the caller passed to `send`. */
  readonly context: RunScope["context"];
  /** What will be stored. It cannot be left empty. */
  content: ContentBlock[];
  /** Setting it says no, in words for the end user. It skips later hooks, and `send` rejects with the code `refused`. */
  refusal: string | null;
}

/** `user-prompt-submit`: runs once a turn, before its first model call. */
export interface UserPromptSubmitContext extends RunHookContext {
  /** The turn's id, which is also the stored id of the user's message. */
  readonly requestId: string;
  /**
   * Only for Vellum plugins: the same value as `requestId`.
   * @deprecated Use `requestId`.
   */
  readonly userMessageId: string;
  /** The profile that this turn uses unless a hook routes a call elsewhere. */
  readonly modelProfileKey: string;
  /** True when nobody is there to answer. Fixed for the turn. */
  readonly isNonInteractive: boolean;
  /** The stored text of the user's message, whatever hooks do to the lists. */
  readonly prompt: string;
  /** True for a machine's signal, which the visible transcript leaves out. */
  readonly isHiddenPrompt?: boolean;
  /** The caller's label for the message. */
  readonly messageKind?: string;
  /** The `workingDir` that tools will get. */
  readonly workingDir: string;
  /** The history and the new message, before any hook. */
  readonly originalMessages: ReadonlyArray<Message>;
  /** Becomes the model history. The transcript never changes. */
  latestMessages: Message[];
  /** Setting it says no, in words for the end user. It skips later hooks, and ends the run as `refused`. */
  refusal: string | null;
}

/**
 * `restore-quotes`: runs when a run starts with quotes in its model history. A quote is a block with `quoteOf`.
 * Its text is never stored, so erasing the original leaves no copy.
 */
export interface RestoreQuotesContext extends RunHookContext {
  /** The `quoteOf` of each quote, oldest first. Other plugins' are among them. */
  readonly sources: ReadonlyArray<JsonObject>;
  /** By position in `sources`, null at first. Give each quote the text that it had; one left null is dropped for good. */
  texts: (string | null)[];
}

/** `turn-begin` and `turn-end`: they bracket every run. A failure in either is only reported. */
export interface TurnContext extends RunHookContext {
  /** False for a turn's first run; true after an approval or a crash. */
  readonly isResumed: boolean;
  /** The `workingDir` that tools get. */
  readonly workingDir: string;
}

/** `stop`: exactly once a run, on every exit short of a crash. It cannot continue the run. */
export interface StopContext extends RunHookContext {
  /** The model history as the run left it. */
  readonly messages: ReadonlyArray<Message>;
  /** Set if the run failed. */
  readonly error?: RunError;
  readonly exitReason: AgentLoopExitReason;
  /** Of this run's own model calls, cancelled ones included. A subagent has its own runs, so a sum is exact. */
  readonly usage: Usage;
}
