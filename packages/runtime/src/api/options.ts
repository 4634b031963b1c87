import type { Confinement, Plugin, PluginLogger, RunScope, ToolDefinition } from "@vellumai/plugin-api";
import type { Profile } from "../model/provider.js";
import type { Store } from "../store/store.js";

export interface RuntimeOptions {
  /** The models, by key. The first is active. */
  profiles: Readonly<Record<string, Profile>>;
  /** A function is called once a run. The prompt cache stays warm for as long as it gives the same text. */
  systemPrompt?: string | null | ((scope: RunScope) => string | null | Promise<string | null>);
  tools?: readonly ToolDefinition[];
  plugins?: readonly (Plugin | LoadedPlugin)[];
  /**
   * A tenant's own plugins. Each process asks when it first needs them, and again after the tenant has been idle.
   * If this throws, or one of them cannot start, the tenant's turn fails.
   */
  tenantPlugins?: (
    tenantId: string,
  ) => readonly (Plugin | LoadedPlugin)[] | Promise<readonly (Plugin | LoadedPlugin)[]>;
  /** In memory by default. The runtime opens it and closes it. */
  store?: Store;
  /** By default, warnings go to stderr. The runtime never logs message content. */
  logger?: Logger;
  limits?: Partial<Limits>;
  /** What tools get as `workingDir`; the process's by default. Of a path, each tenant gets `.tenants/<id>` within it. */
  workingDir?: string | ((scope: RunScope) => string);
  /** Holds each plugin's `pluginStorageDir`. By default a temporary folder, removed on `close`. */
  pluginDataDir?: string;
  /**
   * True by default: an unhandled rejection or uncaught exception that began in a plugin's hook, tool or
   * listener becomes a `plugin_fault` event. False leaves it to Node, which ends the process.
   */
  containStrayErrors?: boolean;
  /**
   * Hands work to other processes. With it, a send, answer or cancellation is only stored here; whoever
   * this function tells calls `work`, on the runtime or on that tenant.
   */
  dispatch?: (conversationId: string, tenantId: string | null) => Promise<void>;
}

export interface Limits {
  /** 30 seconds. */
  hookTimeoutMs: number;
  /** How long streamed text is joined for a hook in another process, once its first words are shown: 40. */
  textJoinMs: number;
  /** 2 minutes. */
  toolTimeoutMs: number;
  /** How long an approval waits before it is declined: no limit. */
  approvalTimeoutMs: number;
  /** The longest silence in a model's stream: 2 minutes. */
  modelIdleTimeoutMs: number;
  /** How long a dead process keeps a conversation: 15 seconds. */
  leaseMs: number;
  /** How long the event loop may be blocked before `exitWhenFrozen` ends the process: 30 seconds. */
  frozenMs: number;
  /** Model calls in one turn, its subagents' included: 200. */
  maxSteps: number;
  /** What a turn may cost, with its summaries and subagents, before it makes no more calls: no limit. */
  maxTurnCostUsd: number;
  /** Retries of one model call on one profile: 2. */
  maxRetries: number;
  /** The first wait before a retry, which doubles each time: 500. */
  retryDelayMs: number;
  /** One prompt, attachments included: 32 MiB. */
  maxPromptBytes: number;
  /** Messages waiting in one conversation, and as many timed notices: 1,000. */
  maxQueuedMessages: number;
  /** Subagents within subagents: 3. */
  maxSubagentDepth: number;
  /** One tenant's turns that run at once in this process, while its others wait in order: 200. */
  maxTenantTurns: number;
  /** How long an unused tenant keeps its plugins running: 1 minute. */
  tenantIdleMs: number;
}

/** The part of a pino logger that the runtime uses. */
export interface Logger extends PluginLogger {
  child(bindings: Record<string, unknown>): Logger;
}

/** A plugin that came from files. Unless it is critical, it is skipped and reported if it cannot start. */
export interface LoadedPlugin extends Plugin {
  origin: PluginOrigin;
}

export interface PluginOrigin {
  /** The `owner.kind` of its broadcasts. */
  kind: "plugin" | "workspace";
  /** Where it came from, for reports. */
  path: string;
  /** Given to `init`. */
  config?: unknown;
  /** Given to `init` as `pluginStorageDir`, and created when first read. */
  storageDir?: string;
  /** Set if it runs in a sandbox. */
  confinement?: Confinement;
  /** Its parts that are read only for the operator's plugins, such as `skills/`. A tenant's are named in a warning. */
  operatorParts?: readonly string[];
}
