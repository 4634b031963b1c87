import type {
  ContentBlock,
  Json,
  JsonObject,
  JsonSchema,
  LLMCallSite,
  ModelSettings,
  RunEndEvent,
  RunScope,
  RuntimeEvent,
  Suspension,
  TrustClass,
  TypedSchema,
} from "@vellumai/plugin-api";
import type { AgentError } from "../errors/errors.js";

export interface SendOptions<Output = unknown> {
  prompt: string | readonly ContentBlock[];
  /** Names a new conversation or continues an old one. A fresh id by default. */
  conversationId?: string;
  /** A conversation belongs to the user who began it, and refuses everyone else. Null, or no key, is nobody. */
  userId?: string | null;
  /** Used only if this message creates the conversation. */
  metadata?: JsonObject;
  /** Cancels the turn. */
  signal?: AbortSignal;
  /** For hooks and tools, as `scope.context`. It is stored with the turn. */
  context?: RunScope["context"];
  modelProfile?: string;
  settings?: ModelSettings;
  /** The only tools that this turn is offered and can run; all by default. */
  toolNames?: readonly string[];
  /** Replaces `limits.maxSteps` for this turn, whose subagents share it. */
  maxSteps?: number;
  /** `mainAgent` by default. */
  callSite?: LLMCallSite | null;
  trustClass?: TrustClass;
  isNonInteractive?: boolean;
  isHiddenPrompt?: boolean;
  messageKind?: string;
  supportsDynamicUi?: boolean;
  /** If a turn is running: take over after its tool batch (the default), or let it finish. */
  whenBusy?: "handoff" | "wait";
  /** If calls are pending: decline approvals and postpone suspensions (the default), or wait for their answers. */
  whenPending?: "decline" | "queue";
  /** A repeat within the conversation starts nothing, and follows the first turn. Needs `conversationId`. */
  idempotencyKey?: string;
  /**
   * For editing and regenerating: cancels unfinished turns, and erases this turn and all later ones when the
   * new one has its first reply. If it gets none, the new message goes instead.
   */
  replaces?: string;
  /** With `replaces`: the last turn that the user has seen. If there is a later one, fails with `conversation_changed`. */
  lastTurnId?: string;
  /** Asks for an answer of this shape, given as `result.output`. */
  output?: TypedSchema<Output> | JsonSchema;
}

export interface TurnIds {
  readonly conversationId: string;
  readonly turnId: string;
}

export interface TurnResult<Output = unknown>
  extends TurnIds,
    Pick<RunEndEvent, "exitReason" | "text" | "usage" | "approvals" | "refusal"> {
  /** The suspended calls that the turn waits for. */
  readonly suspensions: readonly Suspension[];
  readonly error?: AgentError;
  /** The validated answer, if `output` was asked for and the turn got that far. */
  readonly output?: Output;
}

/** A turn under way. It runs whether or not anyone reads its events, which can be read once. */
export interface Turn<Output = unknown> extends AsyncIterable<RuntimeEvent> {
  /** Resolves once the message or answer is stored, from when no crash can lose it. */
  readonly accepted: Promise<TurnIds>;
  /** Resolves for every run that began, with `error` set if it failed. Rejects if none could begin. */
  readonly result: Promise<TurnResult<Output>>;
}

export interface ResolveOptions {
  approve: boolean;
  /** Who answered, for the log. The embedder decides who may. */
  by?: string;
  /** Asks the gates not to ask again. */
  remember?: boolean;
  /** Tells the model why the call was declined. */
  message?: string;
  /** With a yes, runs the call with this input instead. It is checked, and the gates judge it afresh. */
  input?: Record<string, unknown>;
  /** Cancels the resumed turn. */
  signal?: AbortSignal;
}

/** Give either `result` or `error`. */
export interface SuspensionAnswer extends Pick<ResolveOptions, "by" | "signal"> {
  /** Read as what a tool returns is, or given to the tool's `resume`. */
  result?: Json;
  /** Makes the call fail, with these words for the model. */
  error?: string;
}
