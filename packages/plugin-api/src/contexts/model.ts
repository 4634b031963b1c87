import type { ContentBlock, Message } from "../messages.js";
import type { LLMCallSite, ModelSettings, RunError, Usage } from "../models.js";
import type { RunHookContext } from "./base.js";

/** `pre-model-call`: before every model call, those of compaction, subagents and plugins included. */
export interface PreModelCallContext extends RunHookContext {
  /** Why the model is being called. */
  readonly callSite: LLMCallSite | null;
  /** True for a summary or a plugin's own call, whose reply is no part of the turn. */
  readonly isSideCall: boolean;
  /** Sent as it settles. Each call starts again from the base prompt. */
  systemPrompt: string | null;
  /** Routes this call. Starts as the turn's override. An unknown key, or a null `callSite`, changes nothing. */
  modelProfile: string | null;
  /** Holds the reply back until `post-model-call` has settled it. Once true, it stays true for this call. */
  deferAssistantOutput: boolean;
  /** The messages of this request only; edits are never stored. Opening it copies the history. */
  messages: Message[];
  /** The tools offered. It can only shrink, and a call to a removed tool is not run. */
  toolNames: string[];
  /** Laid over the settings of the profile that takes the call. */
  settings: ModelSettings;
  /** Setting it skips later hooks and the call, and ends the run as `aborted_by_hook`. */
  abortReason: string | null;
  /** Setting it says no, in words for the end user. It skips later hooks, and ends the run as `refused`. */
  refusal: string | null;
  /** Stands in for the model's reply, at no cost. Later hooks and the gates treat it like any other. */
  reply: ContentBlock[] | null;
  /** `messages` as earlier hooks left it: frozen, and free to read. */
  readonly messagesView: ReadonlyArray<Message>;
  /** The model that `modelProfile` resolves to, as earlier hooks left it. */
  readonly model: string;
  /** True if an earlier attempt at this call failed on another profile. */
  readonly isFailover: boolean;
}

/**
 * `retrieve`: after the whole `pre-model-call` chain has passed one of a turn's own calls, unless a hook
 * answered in the model's place. This is where to ask another service about the user's message.
 */
export interface RetrieveContext extends RunHookContext {
  /** Why the model is being called. */
  readonly callSite: LLMCallSite | null;
  /** The model that the call was routed to. */
  readonly model: string;
  /** True if an earlier attempt at this call failed on another profile. */
  readonly isFailover: boolean;
  /** True until the turn has sent a request. */
  readonly isFirstCall: boolean;
  /** The user's message, without what hooks took out of this request or added around it. Empty if it is hidden. */
  readonly prompt: string;
  /** The model history, before this chain. It may hold text that `pre-model-call` keeps from the model. */
  readonly originalMessages: ReadonlyArray<Message>;
  /** Becomes the model history. After an edit, `pre-model-call` runs once more, so it vets what was added. */
  latestMessages: Message[];
  /** Setting it runs `pre-model-call` once more, for a plugin that now has something to add there. */
  redraft: boolean;
}

/**
 * `model-text`: on a reply's text as it streams. What the chain lets through is what is shown, returned and
 * stored. A reply that does not stream gives one final call, and each attempt at a reply starts afresh.
 */
export interface ModelTextContext extends RunHookContext {
  /** Why the model was called. */
  readonly callSite: LLMCallSite | null;
  /** What this plugin held back last time, followed by what is new. */
  text: string;
  /** How much of the end of `text` waits for the next call. Starts at 0, and never splits a character. */
  hold: number;
  /**
   * True on a reply's last call, which holds nothing back. A cancelled or broken reply has none. Nor has one that
   * the output limit cut off, if a critical plugin has this hook and some text has been let through.
   */
  readonly isFinal: boolean;
}

/** Whether to ask the model again. */
export type PostModelCallDecision = "stop" | "continue";

/** `post-model-call`: after every reply, and every rejection that outlasts the retries. */
export interface PostModelCallContext extends RunHookContext {
  /** Why the model was called. */
  readonly callSite: LLMCallSite | null;
  /** True for a summary or a plugin's own call, whose reply is no part of the turn. */
  readonly isSideCall: boolean;
  /** The provider's word for why the reply ended; null on a rejection. */
  readonly stopReason: string | null;
  /** Set only on a rejection, when `content` is empty. */
  readonly error?: RunError;
  /** `messages` as earlier hooks left it: frozen, and free to read. */
  readonly messagesView: ReadonlyArray<Message>;
  /** The model that answered, as the provider reported it. */
  readonly model: string;
  /** This call's tokens and cost, with those of its attempts that broke off. */
  readonly usage: Usage;
  /** The reply that is stored, shown and executed. An added `tool_use` is gated and run like any other. */
  content: ContentBlock[];
  /** The history without this reply. Adopted only on `continue`. Opening it copies the history. */
  messages: Message[];
  /** Starts as `stop`. `continue` is honoured five times a run or side call, and never beside tool calls. */
  decision: PostModelCallDecision;
}
