import type { BaseHookContext } from "./base.js";

/** `init`: once a load, before any other hook of the plugin. */
export interface InitContext extends BaseHookContext {
  /** The tenant that it was loaded for; null for one of the operator's. */
  readonly tenantId: string | null;
  /** A directory plugin's parsed config.json, after its schema if it has one; otherwise undefined. */
  readonly config: unknown;
  /** A folder of this plugin's own on this machine. `host.store` is shared between machines. */
  readonly pluginStorageDir: string;
  readonly assistantVersion: string;
}

/** Why a plugin is being unloaded. */
export type ShutdownReason = "shutdown" | "uninstall" | "disable" | "reload";

/** `shutdown`: once a load, in the reverse order of `init`. */
export interface ShutdownContext extends BaseHookContext {
  readonly assistantVersion: string;
  readonly reason: ShutdownReason;
}

/** `conversation-deleted`: once, in the deleting process, after the data is gone. */
export interface ConversationDeletedContext extends BaseHookContext {
  /** The tenant, or null. */
  readonly tenantId: string | null;
  /** The conversation that no longer exists. */
  readonly conversationId: string;
}

/** `conversations-cleared`: once for each clear-all, after the data is gone. */
export interface ConversationsClearedContext extends BaseHookContext {
  /** The tenant whose conversations they were, or null. */
  readonly tenantId: string | null;
}
