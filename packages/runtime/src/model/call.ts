import type {
  ContentBlock,
  JsonSchema,
  LLMCallSite,
  Message,
  ModelCallEvent,
  ModelSettings,
  RunIds,
  RunScope,
  Usage,
} from "@vellumai/plugin-api";
import { type Edit, editsOf } from "../hooks/dispatch.js";
import type { HookSite, PipelineServices } from "../hooks/pipeline.js";
import type { Stamp } from "../log/entries.js";
import { NONE } from "../log/plain.js";
import type { Catalog } from "../plugins/catalog.js";
import type { Profiles, Route } from "./profiles.js";
import type { ReplyStream } from "./stream.js";

/** On whose behalf a model is called. */
export interface ModelCaller extends HookSite {
  readonly engine: PipelineServices & { readonly profiles: Profiles };
  readonly scope: RunScope;
  readonly ids: RunIds;
  readonly signal: AbortSignal;
  readonly record: (call: CallRecord) => void;
}

export type CallRecord = Omit<ModelCallEvent, keyof Stamp | "type">;

/** A request on its way to a model. `pre-model-call` makes a copy of it for each profile that is tried. */
export interface ModelCall {
  readonly caller: ModelCaller;
  readonly callSite: LLMCallSite | null;
  readonly modelProfile: string | null;
  readonly systemPrompt: string | null;
  readonly messages: readonly Message[];
  readonly catalog: Catalog;
  readonly settings: ModelSettings;
  readonly outputSchema?: JsonSchema | null;
  /** Where the reply is shown. A side call has none. */
  readonly stream?: ReplyStream;
  /** The messages, without what hooks changed for this request alone. */
  readonly history: readonly Message[];
  /** The profile that takes it, and those that have failed to. */
  readonly route: Route;
  readonly failed: readonly Route[];
  /** Of each attempt so far, on any profile. */
  readonly usages: Usage[];
  /** What hooks changed. */
  readonly edits: readonly Edit[];
  /** What a plugin answers in the model's place. */
  readonly reply?: readonly ContentBlock[] | null;
}

export type CallFields = Omit<ModelCall, "caller" | "history" | "route" | "failed" | "usages" | "edits">;

/** Every field is named, since on Node 20 a spread that adds fields is slow, and each step makes copies of this. */
export function newCall(caller: ModelCaller, fields: CallFields): ModelCall {
  const { callSite, modelProfile, systemPrompt, messages, catalog, settings, outputSchema, stream } = fields;
  return {
    caller,
    callSite,
    modelProfile,
    systemPrompt,
    messages,
    catalog,
    settings,
    outputSchema,
    stream,
    history: messages,
    route: caller.engine.profiles.resolve(modelProfile),
    failed: NONE,
    usages: [],
    edits: NONE,
    reply: null,
  };
}

/** Counts an attempt that was answered, or that cost something. */
export function countAttempt(call: ModelCall, attempt: Omit<CallRecord, "callSite" | "profile">): void {
  const { caller, callSite, route, stream, usages } = call;
  usages.push(attempt.usage);
  caller.record({ callSite, profile: route.key, ...attempt, ...(!stream && { isSideCall: true }) });
}

/** The plugins that hold the reply back until they have vetted it. */
export function deferredBy({ edits }: ModelCall): string[] {
  return editsOf("deferAssistantOutput", edits).map(({ plugin }) => plugin);
}
