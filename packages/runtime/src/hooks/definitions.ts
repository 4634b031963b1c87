import type { BaseHookContext, HookContexts, HookName } from "@vellumai/plugin-api";
import type { FieldRule } from "./fields.js";
import * as rule from "./fields.js";

type Frozen<Value> = Value extends (infer Item)[] ? readonly Item[] : Value;

/** What a call site supplies, frozen throughout. The dispatcher adds the rest of the context. */
export type HookValues<Name extends HookName> = {
  readonly [Key in keyof HookContexts[Name] as Exclude<Key, keyof BaseHookContext>]: Frozen<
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
  "user-input": { writable: { content: rule.prompt, refusal: rule.textOrNull } },
  "turn-begin": {},
  "restore-quotes": { writable: { texts: rule.textsOrNulls } },
  "user-prompt-submit": { writable: { latestMessages: rule.messages, refusal: rule.textOrNull } },
  "pre-model-call": {
    writable: {
      systemPrompt: rule.textOrNull,
      modelProfile: rule.textOrNull,
      deferAssistantOutput: rule.stickyFlag,
      messages: rule.messages,
      toolNames: rule.shrinkingNames,
      settings: rule.settings,
      abortReason: rule.textOrNull,
      refusal: rule.textOrNull,
      reply: rule.blocksOrNull,
    },
  },
  retrieve: { writable: { latestMessages: rule.messages, redraft: rule.flag } },
  "model-text": { writable: { text: rule.text, hold: rule.count } },
  "post-model-call": {
    writable: { content: rule.blocks, messages: rule.messages, decision: rule.replyDecision },
  },
  "pre-tool-use": {
    writable: {
      call: rule.call,
      decision: rule.toolDecision,
      result: rule.standIn,
      gateData: rule.objectOrNull,
    },
    failsClosed: true,
  },
  "tool-output": { writable: { text: rule.text, hold: rule.count } },
  "post-tool-use": {
    writable: { toolResponse: rule.toolResponse, additionalContext: rule.textOrNull, retry: rule.flag },
  },
  "post-event": {},
  "pre-compact": { writable: { instructions: rule.textOrNull, summary: rule.textOrNull } },
  "post-compact": { writable: { history: rule.messages } },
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
