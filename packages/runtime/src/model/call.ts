import type {
  ContentBlock,
  JsonSchema,
  LLMCallSite,
  Message,
  ModelCallEvent,
  ModelSettings,
  RunIds,
  RunScope,
  RuntimeEvent,
} from "@vellumai/plugin-api";
import type { Limits, Logger } from "../api/options.js";
import type { Edit } from "../hooks/dispatch.js";
import type { HookSite } from "../hooks/pipeline.js";
import type { Stamp } from "../log/entries.js";
import type { Catalog } from "../plugins/catalog.js";
import type { Profiles } from "./profiles.js";
import type { ReplyStream } from "./stream.js";

/** On whose behalf a model is called. */
export interface ModelCaller extends HookSite {
  readonly engine: { readonly profiles: Profiles; readonly limits: Limits; readonly logger: Logger };
  readonly scope: RunScope;
  readonly ids: RunIds;
  readonly signal: AbortSignal;
  readonly emit: (event: RuntimeEvent) => void;
  /** Counts a call that was answered, or that cost something. */
  readonly record: (call: CallRecord) => void;
}

export type CallRecord = Omit<ModelCallEvent, keyof Stamp | "type">;

/** A request on its way to a model. `pre-model-call` makes a copy of it for each profile that is tried. */
export interface ModelCall {
  readonly callSite: LLMCallSite | null;
  readonly modelProfile: string | null;
  readonly systemPrompt: string | null;
  readonly messages: readonly Message[];
  readonly catalog: Catalog;
  readonly settings: ModelSettings;
  readonly outputSchema?: JsonSchema;
  /** Where the reply is shown. A side call has none. */
  readonly stream?: ReplyStream;
  /** What hooks changed. */
  readonly edits?: readonly Edit[];
  /** The plugins that hold the reply back until they have vetted it. */
  readonly deferredBy?: readonly string[];
  /** What a plugin answers in the model's place. */
  readonly reply?: readonly ContentBlock[] | null;
}
