import type { RunScope, ToolCall, ToolContext } from "@vellumai/plugin-api";
import type { RuntimeOptions } from "./api/options.js";
import type { PipelineServices } from "./hooks/pipeline.js";
import type { Listeners } from "./listeners.js";
import type { Profiles } from "./model/profiles.js";
import type { PluginRegistry } from "./plugins/registry.js";
import type { CompiledSchema } from "./plugins/schema.js";
import type { Store } from "./store/store.js";

/** Not `lru-cache`'s own type, whose declarations would make users install Node's. */
type Cache<Value> = Pick<Map<string, Value>, "get" | "delete"> & { set(key: string, value: Value): unknown };

/** What `createRuntime` assembles and passes down: once for the runtime, and once for each active tenant. */
export interface Engine extends PipelineServices {
  readonly options: RuntimeOptions;
  /** Confined to the tenant. */
  readonly store: Store;
  readonly profiles: Profiles;
  readonly plugins: PluginRegistry;
  readonly listeners: Listeners;
  readonly workingDir: (scope: RunScope) => string;
  /** An id as a key of the caches that tenants share, in which each may have the same id. */
  readonly keyOf: (id: string) => string;
  /** The schemas that this process was given for typed answers, by a turn's or subagent's key. Only their JSON is stored. */
  readonly outputSchemas: Cache<CompiledSchema>;
  /** Resolves once the operator's plugins are loaded. No turn may begin before, as a gate may be missing. */
  readonly started: Promise<void>;
  /** Takes the place of every tool's `execute`, so that a replay can run none. */
  standIn?: (call: ToolCall, context: ToolContext) => unknown;
}
