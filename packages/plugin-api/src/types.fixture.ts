// Compiled, never run. An expected error that does not arise fails the test too.
import type {
  BaseHookContext,
  ConversationsClearedContext,
  HookContexts,
  HookName,
  Host,
  Plugin,
  RuntimeEvent,
  ToolDefinition,
} from "./index.js";

type Equal<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
type Writable<T> = {
  [K in keyof T]-?: Equal<Pick<T, K>, Readonly<Pick<T, K>>> extends true ? never : K;
}[keyof T];
type Expect<T extends true> = T;

interface WritableFields {
  "user-input": "content" | "refusal";
  "user-prompt-submit": "latestMessages" | "refusal";
  "pre-model-call":
    | "systemPrompt"
    | "modelProfile"
    | "deferAssistantOutput"
    | "messages"
    | "toolNames"
    | "settings"
    | "abortReason"
    | "refusal"
    | "reply";
  "restore-quotes": "texts";
  retrieve: "latestMessages" | "redraft";
  "model-text": "text" | "hold";
  "post-model-call": "content" | "messages" | "decision";
  "pre-tool-use": "call" | "decision" | "result" | "gateData";
  "tool-output": "text" | "hold";
  "post-tool-use": "toolResponse" | "additionalContext" | "retry";
  "pre-compact": "instructions" | "summary";
  "post-compact": "history";
}

export type OnlyThoseFieldsAreWritable = Expect<
  {
    [Name in HookName]: Equal<
      Writable<HookContexts[Name]>,
      Name extends keyof WritableFields ? WritableFields[Name] : never
    >;
  }[HookName]
>;
export type EveryContextHasTheBase = Expect<HookContexts[HookName] extends BaseHookContext ? true : false>;
export type ClearingAddsOnlyTheTenant = Expect<
  Equal<keyof ConversationsClearedContext, keyof BaseHookContext | "tenantId">
>;

export const accepted: Plugin = {
  name: "accepted",
  hooks: {
    "user-prompt-submit": (ctx) => {
      ctx.latestMessages.push({ role: "user", content: [{ type: "text", text: ctx.prompt }] });
    },
    "pre-model-call": async ({ scope }) => ({ systemPrompt: scope.userId }),
    "pre-tool-use": () => ({ decision: { type: "defer", reason: "Ask." } }),
  },
  tools: [{ execute: ({ n }) => n.toFixed() } satisfies ToolDefinition<{ n: number }>],
};

export const refused: Plugin = {
  name: "refused",
  hooks: {
    "user-prompt-submit": (ctx) => {
      // @ts-expect-error: the original list cannot grow
      ctx.originalMessages.push({ role: "user", content: [] });
      // @ts-expect-error: there is no system role
      ctx.latestMessages.push({ role: "system", content: [] });
      // @ts-expect-error: content is never a bare string
      ctx.latestMessages.push({ role: "user", content: "Hello." });
    },
    // @ts-expect-error: no such decision
    "post-model-call": () => ({ decision: "retry" }),
    // @ts-expect-error: a refusal needs its reason
    "pre-tool-use": () => ({ decision: { type: "forbid" } }),
    // @ts-expect-error: this hook has no conversation
    "conversations-cleared": (ctx) => ctx.logger.info(ctx.conversationId),
  },
};

// @ts-expect-error: a misspelled hook
export const misspelled: Plugin = { name: "misspelled", hooks: { "pre-model": () => {} } };

export function eventsNarrowByType(event: RuntimeEvent): string | undefined {
  return event.type === "hook_failed" ? event.plugin : undefined;
}

interface Note {
  text: string;
  tags?: Note[];
}

export async function storesAnInterface({ store }: Host, note: Note): Promise<Note | undefined> {
  await store.write([
    { key: "note", value: note },
    { key: "count", value: 1 },
  ]);
  // @ts-expect-error: a bigint is not JSON
  await store.write([{ key: "count", value: 1n }]);
  return (await store.get("note"))?.value as Note | undefined;
}
