import type { Host } from "../host.js";
import type { RunScope } from "../runs.js";

/** Writes one log line, from fields and a message or from a message alone. */
export type PluginLogMethod = (fields: object | string, message?: string) => void;

/** A logger tagged with the plugin, the hook, and the conversation and request where known. */
export interface PluginLogger {
  /** Detail for the plugin's author. */
  readonly debug: PluginLogMethod;
  readonly info: PluginLogMethod;
  /** Trouble that was contained; the lowest level shown by default. */
  readonly warn: PluginLogMethod;
  /** Trouble that was not contained. */
  readonly error: PluginLogMethod;
}

/** Emits one `hook_event`. It never throws or blocks, and cannot pick another type or conversation. */
export type HookBroadcast = (detail: Record<string, unknown>) => void;

/**
 * What every hook gets. A hook is a transaction: if it throws, passes its deadline or leaves a field
 * malformed, none of its edits survive. Writable fields are its own plain copies; the rest is frozen.
 */
export interface BaseHookContext {
  /**
   * This plugin's way into this runtime: the same object from `init` until `shutdown` has settled. Keep
   * state in a `WeakMap` under it, and one plugin object can serve several runtimes.
   */
  readonly host: Host;
  /** Tagged for this hook. */
  readonly logger: PluginLogger;
  /** Tells listeners what this hook did. Silent once the hook has settled or expired. */
  readonly broadcast: HookBroadcast;
  /** Aborts at the hook's deadline or on cancellation. */
  readonly signal: AbortSignal;
  /**
   * The same if this call runs again because the plugin's process was replaced, and on no other call. Pass it
   * to services whose effects must not repeat. Writes to `host.store` do not need it.
   */
  readonly idempotencyKey: string;
}

/** What every hook inside a run gets. */
export interface RunHookContext extends BaseHookContext {
  /** The same as `scope.conversationId`. */
  readonly conversationId: string;
  /** The run's ids, user and caller context. */
  readonly scope: RunScope;
}

/** A hook edits its context in place, returns fields to merge, or both. */
export type HookFunction<Context = unknown> = (
  context: Context,
) => Partial<Context> | void | Promise<Partial<Context> | void>;
