import type { ErrorData, ProviderErrorKind, RunError } from "@vellumai/plugin-api";

/** Stable across releases. The error reference explains each one. */
export type ErrorCode =
  | "aborted_by_hook"
  | "approval_already_answered"
  | "approval_expired"
  | "approval_not_found"
  | "cancelled"
  | "context_too_large"
  | "conversation_busy"
  | "conversation_changed"
  | "conversation_exists"
  | "conversation_forbidden"
  | "conversation_not_found"
  | "cost_limit_reached"
  | "idempotency_conflict"
  | "inbox_full"
  | "internal"
  | "invalid_config"
  | "invalid_input"
  | "invalid_plugin"
  | "invalid_tool"
  | "lease_lost"
  | "nothing_to_resume"
  | "output_invalid"
  | "owner_gone"
  | "plugin_init_failed"
  | "provider_error"
  | "refused"
  | "runtime_closed"
  | "step_limit_reached"
  | "store_failed"
  | "store_incompatible"
  | "suspension_already_resolved"
  | "suspension_expired"
  | "suspension_not_found"
  | "turn_not_found"
  | "turn_poisoned";

const BRAND = Symbol.for("@vellumai/runtime.error");

export interface AgentErrorOptions extends ErrorOptions {
  plugin?: string;
  reason?: string;
}

/** Every error that the runtime raises. */
export class AgentError extends Error {
  override readonly name: string = "AgentError";
  readonly code: ErrorCode;
  /** With the code `aborted_by_hook`, `refused` or `turn_poisoned`: who stopped the work. */
  declare readonly plugin?: string;
  /** With `plugin`: its `abortReason` or `refusal`, or how its hook failed. */
  declare readonly reason?: string;

  constructor(code: ErrorCode, message: string, options?: AgentErrorOptions) {
    super(message, options);
    this.code = code;
    if (options?.plugin) Object.assign(this, { plugin: options.plugin, reason: options.reason });
    Object.defineProperty(this, BRAND, { value: true });
  }

  /** Unlike `instanceof`, this also knows errors from another installed copy of the package. */
  static is(error: unknown, code?: ErrorCode): error is AgentError {
    const isOurs = error instanceof Error && Object.hasOwn(error, BRAND);
    return isOurs && (code === undefined || (error as AgentError).code === code);
  }
}

export interface ProviderErrorOptions extends ErrorOptions {
  kind: ProviderErrorKind;
  /** How long the vendor asked us to wait. */
  retryAfterMs?: number;
  /** The HTTP status, if there was one. */
  status?: number;
  /** The server's word on whether to ask it again, which outranks `kind`. It has no bearing on failover. */
  shouldRetry?: boolean;
  /** With `context_overflow`: the window that the server named. */
  maxInputTokens?: number;
  /** True if the history's signed thinking was refused. The runtime removes it, and asks again. */
  isThinkingRefused?: boolean;
}

/** What a provider throws. Its `kind` decides between a retry, a failover and compaction. */
export class ProviderError extends AgentError {
  override readonly name: string = "ProviderError";
  readonly kind: ProviderErrorKind;
  readonly retryAfterMs: number | undefined;
  readonly status: number | undefined;
  readonly shouldRetry: boolean | undefined;
  readonly maxInputTokens: number | undefined;
  readonly isThinkingRefused: boolean;

  constructor(message: string, options: ProviderErrorOptions) {
    super("provider_error", message, options);
    this.kind = options.kind;
    this.retryAfterMs = options.retryAfterMs;
    this.status = options.status;
    this.shouldRetry = options.shouldRetry;
    this.maxInputTokens = options.maxInputTokens;
    this.isThinkingRefused = options.isThinkingRefused ?? false;
  }
}

/** The text of anything thrown, even a value that cannot be printed. */
export function messageOf(thrown: unknown): string {
  try {
    const text = String(thrown instanceof Error ? thrown.message : thrown);
    return text === "[object Object]" ? JSON.stringify(thrown) : text;
  } catch {
    return "an unprintable value was thrown";
  }
}

/** Where it was thrown. Unlike its message, that quotes nobody's text. */
export function originOf(thrown: unknown): string | undefined {
  const stack = thrown instanceof Error ? thrown.stack?.replace(thrown.message, "") : undefined;
  return stack?.match(/^\s+at (.+)$/m)?.[1];
}

/** For a plugin's author: the message and place of what was thrown, and of each of its causes. */
export function describeThrown(thrown: unknown, depth = 0): string {
  const origin = originOf(thrown);
  const text = messageOf(thrown) + (origin ? `\n  at ${origin}` : "");
  const cause = thrown instanceof Error && depth < 5 ? thrown.cause : undefined;
  return cause === undefined ? text : `${text}\nCaused by: ${describeThrown(cause, depth + 1)}`;
}

/** For logs: the type of what was thrown, and where. */
export function traceOf(thrown: unknown): { threw: string; where: string | undefined } {
  return { threw: thrown instanceof Error ? thrown.name : typeof thrown, where: originOf(thrown) };
}

export function toAgentError(thrown: unknown, code: ErrorCode, prefix: string): AgentError {
  if (AgentError.is(thrown)) return thrown;
  return new AgentError(code, `${prefix}: ${messageOf(thrown)}`, { cause: thrown });
}

export function kindOf(error: unknown): ProviderErrorKind | undefined {
  return AgentError.is(error) ? (error as Partial<ProviderError>).kind : undefined;
}

const originals = new WeakMap<ErrorData, AgentError>();

export function toErrorData(error: AgentError): ErrorData {
  const kind = kindOf(error);
  const data = Object.freeze({
    code: error.code,
    message: error.message.toWellFormed(),
    ...(kind && { kind }),
    ...(error.plugin && { plugin: error.plugin, reason: error.reason }),
  });
  originals.set(data, error);
  return data;
}

/** The original error, with its cause, if it was raised in this process; otherwise its equal. */
export function fromErrorData(data: ErrorData): AgentError {
  const { code, message, kind } = data;
  const original = originals.get(data);
  if (original) return original;
  return kind ? new ProviderError(message, { kind }) : new AgentError(code as ErrorCode, message, data);
}

/** A frozen copy for plugins, so that none can change the error that the caller gets. */
export function toRunError(error: AgentError): RunError {
  const copy = Object.assign(new Error(error.message), toErrorData(error), { name: error.name });
  return Object.freeze(Object.defineProperty(copy, "stack", { value: error.stack }));
}

/** A value of the wrong shape. The path grows as the error passes up through the value. */
export class Malformed extends Error {
  readonly path: PropertyKey[];

  constructor(problem: string, path: readonly PropertyKey[] = []) {
    super(problem);
    this.path = [...path];
  }
}

/** Adds `key` to the front of a `Malformed` error's path, and gives the error back to be thrown again. */
export function prefixed(key: PropertyKey, thrown: unknown): unknown {
  if (thrown instanceof Malformed) thrown.path.unshift(key);
  return thrown;
}

/** Runs a check of what stands at `key`, so that a problem says where it is. */
export function within<T>(key: PropertyKey, check: () => T): T {
  try {
    return check();
  } catch (thrown) {
    throw prefixed(key, thrown);
  }
}

const MAX_PATH_SHOWN = 8;

export function describeProblem(thrown: unknown): string {
  if (!(thrown instanceof Malformed) || thrown.path.length === 0) return messageOf(thrown);
  return `${thrown.path.slice(0, MAX_PATH_SHOWN).map(String).join(".")}: ${thrown.message}`;
}

/** Whether waiting may cure it. */
export function isTransient(kind: ProviderErrorKind | undefined): boolean {
  return kind === "rate_limit" || kind === "unavailable";
}
