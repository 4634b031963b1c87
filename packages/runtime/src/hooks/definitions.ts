import type {
  BaseHookContext,
  ContentBlock,
  HookContexts,
  HookName,
  RunHookContext,
  ToolCall,
  ToolResultContent,
} from "@vellumai/plugin-api";
import * as z from "zod/mini";
import { Malformed } from "../errors/errors.js";
import { assertShape, countShape, objectShape, positiveShape } from "../errors/shape.js";
import { isBlank } from "../log/blocks.js";
import type { Copies } from "../log/lineage.js";
import { frozenCopy, same } from "../log/plain.js";
import { sealBlock, sealBlocks, sealMessages } from "../log/seal.js";

/** Gives the frozen value to commit, `base` itself if nothing changed, or throws `Malformed`. */
export type FieldRule<Value = never> = (draft: unknown, base: Value, copies?: Copies) => unknown;

function shaped<Value>(schema: z.ZodMiniType<Value>): (draft: unknown, base: unknown) => Value {
  return (draft, base) => {
    if (same(draft, base)) return base as Value;
    const value = frozenCopy(draft);
    assertShape(schema, value);
    return value as Value;
  };
}

export const settingsShape = z.strictObject({
  temperature: z.optional(z.number().check(z.nonnegative())),
  maxOutputTokens: z.optional(positiveShape),
  thinking: z.optional(z.union([z.boolean(), z.strictObject({ budgetTokens: positiveShape })])),
  toolChoice: z.optional(
    z.union([z.enum(["auto", "none", "required"]), z.strictObject({ name: z.string() })]),
  ),
  providerOptions: z.optional(z.record(z.string(), objectShape)),
});

const textOrNull = shaped(z.nullable(z.string()));
const flag = shaped(z.boolean());
const streamedText = { text: shaped(z.string()), hold: shaped(countShape) };

const blocksOrNull: FieldRule<readonly ContentBlock[] | null> = (draft, base) =>
  draft === null ? null : sealBlocks(draft, base ?? undefined);

const toolDecision: FieldRule = shaped(
  z.discriminatedUnion("type", [
    z.object({ type: z.literal("approve") }),
    z.object({ type: z.literal("consent"), scope: z.string() }),
    z.object({ type: z.enum(["reject", "forbid"]), reason: z.string() }),
    z.object({
      type: z.literal("defer"),
      reason: z.string(),
      scope: z.optional(z.string()),
      approver: z.optional(z.string()),
      canRemember: z.optional(z.boolean()),
    }),
  ]),
);

/** `undefined`, as from a cache that missed, is no result. */
const standIn: FieldRule = (draft, base) => resultOrNull(draft ?? null, base);

const resultOrNull = shaped(z.nullable(z.union([z.string(), objectShape], "expected text or a result")));

/** The blocks of a user's message, without blank text. Calls, results and thinking are the runtime's to add. */
export function sealPrompt(draft: unknown, base?: readonly ContentBlock[]): readonly ContentBlock[] {
  const sealed = sealBlocks(draft, base);
  const stray = sealed.findIndex(({ type }) => /^(tool_use|tool_result|(redacted_)?thinking)$/.test(type));
  if (stray >= 0) throw new Malformed(`a prompt cannot hold a ${sealed[stray]?.type} block`, [stray]);
  const quote = sealed.findIndex((block) => "quoteOf" in block);
  if (quote >= 0)
    throw new Malformed("a prompt is stored as it is, so it cannot be a quote", [quote, "quoteOf"]);
  const visible = sealed.filter((block) => block.type !== "text" || !isBlank(block.text));
  if (visible.length === 0) throw new Malformed("it is empty");
  return visible.length === sealed.length ? sealed : Object.freeze(visible);
}

/** Once true, it stays true. */
export const stickyFlag: FieldRule<boolean> = (draft, base) => flag(draft, base) || base;

const names = shaped(z.array(z.string()));

/** Keeps only names that were there, in their order. */
const shrinkingNames: FieldRule<readonly string[]> = (draft, base) => {
  const wanted = new Set(names(draft, base));
  const kept = base.filter((name) => wanted.has(name));
  return kept.length === base.length ? base : Object.freeze(kept);
};

const anyCall = shaped(z.object({ id: z.string(), name: z.string(), input: objectShape }));

const call: FieldRule<ToolCall> = (draft, base) => {
  const { id, name, input } = anyCall(draft, base);
  if (id !== base.id) throw new Malformed("a gate cannot change a call's id", ["id"]);
  return name === base.name && same(input, base.input) ? base : Object.freeze({ id, name, input });
};

const toolResponse: FieldRule<ToolResultContent> = (draft, base) => {
  if (same(draft, base)) return base;
  if ((draft as ContentBlock | null | undefined)?.type !== "tool_result") {
    throw new Malformed("expected a tool_result block");
  }
  return sealBlock({ ...(draft as ToolResultContent), tool_use_id: base.tool_use_id });
};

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
