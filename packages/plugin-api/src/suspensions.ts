import type { BaseStoredEvent } from "./events.js";
import type { Json } from "./messages.js";
import type { Approval, ToolCall } from "./tools.js";

/** What a call is to wait with. */
export interface SuspendOptions {
  /** For whoever may resolve it. The model does not see it. Null by default. */
  data?: Json;
  /** After this long the call ends with an error. By default it waits for ever. */
  expiresInMs?: number;
  /** Who may resolve it over HTTP: `operator` by default, `user` for the conversation's own, or a role of yours. */
  resolver?: string;
}

/** What `ctx.suspend` gives. Only that very object suspends the call, never data that looks like it. */
export interface ToolSuspension {
  readonly "~suspension": true;
  /** The id to resolve it by, once the run has ended. Every attempt at the call gets the same. */
  readonly id: string;
}

/** A call that waits for its result from outside. */
export interface Suspension
  extends Pick<
    Approval,
    "id" | "conversationId" | "turnId" | "userId" | "subagentId" | "requestedAt" | "expiresAt"
  > {
  /** The call after every rewrite. */
  readonly call: Readonly<ToolCall>;
  /** What the tool gave `ctx.suspend`. */
  readonly data: Json;
  /** Who may resolve it over HTTP: `operator`, `user` or a role. */
  readonly resolver: string;
  /** True if it waits for the output of a tool that declares `client`. Its resolver is then `user`. */
  readonly isClient: boolean;
}

/** What a tool's `resume` is given. */
export interface Resumption {
  /** The call's input, as the gates saw it. */
  readonly input: Readonly<Record<string, unknown>>;
  /** What the tool gave `ctx.suspend`. */
  readonly data: Json;
  /** What the suspension was resolved with. Nothing has checked it. */
  readonly result: Json;
}

/** `postponed` means that the user moved on. The suspension stays open, and its answer will start a new turn. */
export type SuspensionOutcome = "result" | "error" | "cancelled" | "expired" | "postponed";

/** A call waits for its result from outside. */
export interface SuspensionRequestedEvent extends BaseStoredEvent {
  readonly type: "suspension_requested";
  readonly suspension: Suspension;
}

/** A suspension was answered. The answer itself follows as a `tool_result`, after `post-tool-use`. */
export interface SuspensionResolvedEvent extends BaseStoredEvent {
  readonly type: "suspension_resolved";
  readonly suspensionId: string;
  readonly outcome: SuspensionOutcome;
  /** Who answered, if the embedder said. */
  readonly by: string | null;
}

/** When a notice is sent, and how often. */
export interface NotifyOptions {
  /** A date, or epoch milliseconds. At once by default, or if it has passed. */
  at?: Date | number;
  /** A repeat within the conversation sends nothing. */
  idempotencyKey?: string;
}
