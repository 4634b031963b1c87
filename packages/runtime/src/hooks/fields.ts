import type { ContentBlock, ToolCall, ToolResultContent } from "@vellumai/plugin-api";
import * as z from "zod/mini";
import { Malformed } from "../errors/errors.js";
import { assertShape, objectShape, positiveShape } from "../errors/shape.js";
import { isBlank } from "../log/blocks.js";
import type { Copies } from "../log/lineage.js";
import { frozenCopy, same } from "../log/plain.js";
import { sealBlock, sealBlocks } from "../log/seal.js";

/** Gives the frozen value to commit, `base` itself if nothing changed, or throws `Malformed`. */
export type FieldRule<Value = never> = (draft: unknown, base: Value, copies?: Copies) => unknown;

export function shaped<Value>(schema: z.ZodMiniType<Value>): (draft: unknown, base: unknown) => Value {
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

export const textOrNull = shaped(z.nullable(z.string()));
export const flag = shaped(z.boolean());

export const blocksOrNull: FieldRule<readonly ContentBlock[] | null> = (draft, base) =>
  draft === null ? null : sealBlocks(draft, base ?? undefined);

export const toolDecision: FieldRule = shaped(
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
export const standIn: FieldRule = (draft, base) => resultOrNull(draft ?? null, base);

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
export const shrinkingNames: FieldRule<readonly string[]> = (draft, base) => {
  const wanted = new Set(names(draft, base));
  const kept = base.filter((name) => wanted.has(name));
  return kept.length === base.length ? base : Object.freeze(kept);
};

const anyCall = shaped(z.object({ id: z.string(), name: z.string(), input: objectShape }));

export const call: FieldRule<ToolCall> = (draft, base) => {
  const { id, name, input } = anyCall(draft, base);
  if (id !== base.id) throw new Malformed("a gate cannot change a call's id", ["id"]);
  return name === base.name && same(input, base.input) ? base : Object.freeze({ id, name, input });
};

export const toolResponse: FieldRule<ToolResultContent> = (draft, base) => {
  if (same(draft, base)) return base;
  if ((draft as ContentBlock | null | undefined)?.type !== "tool_result") {
    throw new Malformed("expected a tool_result block");
  }
  return sealBlock({ ...(draft as ToolResultContent), tool_use_id: base.tool_use_id });
};
