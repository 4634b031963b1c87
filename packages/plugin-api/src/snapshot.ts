import type { JsonObject, Message } from "./messages.js";
import type { ModelSettings } from "./models.js";
import type { HookName, Plugin } from "./plugin.js";
import type { ToolDefinition, ToolSpec } from "./tools.js";

/** All that a run works from, as JSON: enough to set the same run up elsewhere. It has no keys or addresses. */
export interface RunSnapshot {
  /** The model history. As a turn begins, it ends with the turn's message. */
  readonly history: ReadonlyArray<Message>;
  /** What else the runtime knows of the conversation, such as the tools that were found. Opaque. */
  readonly state: JsonObject;
  /** Before any hook. Null until the run has settled it. */
  readonly systemPrompt: string | null;
  readonly workingDir: string;
  readonly limits: Readonly<Record<string, number>>;
  /** The active one is first. */
  readonly profiles: readonly ProfileSnapshot[];
  /** In the order of their hooks. */
  readonly plugins: readonly PluginSnapshot[];
  readonly tools: readonly ToolSnapshot[];
}

export interface ProfileSnapshot {
  readonly key: string;
  readonly model: string;
  readonly maxInputTokens?: number;
  readonly supportsVision?: boolean;
  readonly settings?: ModelSettings;
  readonly fallback?: string;
}

export interface PluginSnapshot extends Pick<Plugin, "name" | "order"> {
  readonly hooks: readonly HookName[];
}

export interface ToolSnapshot
  extends ToolSpec,
    Pick<
      ToolDefinition,
      "defaultRiskLevel" | "category" | "exclusive" | "idempotent" | "readOnly" | "deferred"
    > {
  /** Null for the embedder's own. */
  readonly plugin: string | null;
  /** True if it has a function that decides, too. */
  readonly needsApproval: boolean;
}
