import type { BaseHookContext, HookContexts, HookName, RunHookContext } from "@vellumai/plugin-api";
import * as z from "zod/mini";
import { countShape, objectShape } from "../errors/shape.js";
import { sealBlocks, sealMessages } from "../log/seal.js";
import {
  blocksOrNull,
  call,
  type FieldRule,
  flag,
  sealPrompt,
  settingsShape,
  shaped,
  shrinkingNames,
  standIn,
  stickyFlag,
  textOrNull,
  toolDecision,
  toolResponse,
} from "./fields.js";

const streamedText = { text: shaped(z.string()), hold: shaped(countShape) };

type Frozen<Value> = Value extends (infer Item)[] ? readonly Item[] : Value;
type Common<Context> = Context extends RunHookContext ? RunHookContext : BaseHookContext;

/** What a call site supplies, frozen throughout. The dispatcher adds the rest of the context. */
export type HookValues<Name extends HookName> = {
  readonly [Key in keyof HookContexts[Name] as Exclude<Key, keyof Common<HookContexts[Name]>>]: Frozen<
    HookContexts[Name][Key]
  >;
};

export interface HookDefinition<Name extends HookName = HookName> {
  /** The writable fields, each with the rule that commits it. */
  readonly writable?: { readonly [Key in keyof HookValues<Name>]?: FieldRule };
  /** Its failure ends the run even if its plugin is not critical. */
  readonly failsClosed?: true;
}

/** To add a hook: a context type in the contract, a row here, and a call to `dispatch`. */
export const HOOKS: { readonly [Name in HookName]: HookDefinition<Name> } = {
  init: { failsClosed: true },
  "user-input": { writable: { content: sealPrompt, refusal: textOrNull } },
  "turn-begin": {},
  "restore-quotes": { writable: { texts: shaped(z.array(z.nullish(z.string()))) } },
  "user-prompt-submit": { writable: { latestMessages: sealMessages, refusal: textOrNull } },
  "pre-model-call": {
    writable: {
      systemPrompt: textOrNull,
      modelProfile: textOrNull,
      deferAssistantOutput: stickyFlag,
      messages: sealMessages,
      toolNames: shrinkingNames,
      settings: shaped(settingsShape),
      abortReason: textOrNull,
      refusal: textOrNull,
      reply: blocksOrNull,
    },
  },
  retrieve: { writable: { latestMessages: sealMessages, redraft: flag } },
  "model-text": { writable: streamedText },
  "post-model-call": {
    writable: { content: sealBlocks, messages: sealMessages, decision: shaped(z.enum(["stop", "continue"])) },
  },
  "pre-tool-use": {
    writable: { call, decision: toolDecision, result: standIn, gateData: shaped(z.nullable(objectShape)) },
    failsClosed: true,
  },
  "tool-output": { writable: streamedText },
  "post-tool-use": { writable: { toolResponse, additionalContext: textOrNull, retry: flag } },
  "post-event": {},
  "pre-compact": { writable: { instructions: textOrNull, summary: textOrNull } },
  "post-compact": { writable: { history: sealMessages } },
  stop: {},
  "turn-end": {},
  "conversation-deleted": {},
  "conversations-cleared": {},
  shutdown: {},
};

export const HOOK_NAMES = Object.keys(HOOKS) as readonly HookName[];

export function writableFields(name: HookName): readonly string[] {
  return Object.keys(HOOKS[name]?.writable ?? {});
}
