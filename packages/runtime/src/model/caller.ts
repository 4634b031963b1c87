import type {
  Completion,
  ContentBlock,
  JsonSchema,
  LLMCallSite,
  Message,
  ModelCallEvent,
  ModelRequest,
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
import type { Profiles, Route } from "./profiles.js";
import type { ReplyStream } from "./stream.js";

// A model call, from the outside in: a `ModelCaller` makes a `ModelCall`, hooks turn it into a `RequestDraft`,
// and that goes to one profile as a `Transmission`.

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

/** A model call before any hook has seen it. */
export interface ModelCall {
  readonly callSite: LLMCallSite | null;
  readonly systemPrompt: string | null;
  readonly modelProfile: string | null;
  readonly settings: ModelSettings;
  readonly catalog: Catalog;
  readonly outputSchema?: JsonSchema;
  /** Null for a side call. */
  readonly stream: ReplyStream | null;
  /** Read again for a failover, since `seal` may have changed them. */
  readonly messages: () => readonly Message[];
  /** Sees each request as `pre-model-call` left it. If it gives true, that hook runs once more. */
  readonly retrieve?: (draft: RequestDraft, isFailover: boolean) => Promise<boolean>;
  /** Has the last word on the messages of each request. */
  readonly seal: (draft: RequestDraft) => readonly Message[];
}

/** A request as `pre-model-call` left it. */
export interface RequestDraft {
  readonly route: Route;
  readonly systemPrompt: string | null;
  readonly messages: readonly Message[];
  readonly catalog: Catalog;
  readonly settings: ModelSettings;
  /** What a plugin answers in the model's place. */
  readonly reply: readonly ContentBlock[] | null;
  readonly edits: readonly Edit[];
}

/** One request to one profile. */
export interface Transmission {
  readonly route: Route;
  readonly request: ModelRequest;
  /** Set if `request` has been restated for its server. */
  readonly originalRequest?: ModelRequest;
  readonly callSite: LLMCallSite | null;
  readonly outputSchema?: JsonSchema;
  /** Null if nothing may stream. */
  readonly stream: ReplyStream | null;
  /** Hears of each attempt that was answered, or that cost something. */
  readonly count: (
    attempt: Omit<Completion, "content"> & Pick<CallRecord, "isIncomplete" | "plugin">,
  ) => void;
}
