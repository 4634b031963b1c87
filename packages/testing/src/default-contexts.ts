import type { HookName, Message, RunScope } from "@vellumai/plugin-api";
import type { HookFields } from "@vellumai/runtime/internal";

/** The hooks that `runHook` can run. `init` and `shutdown` run before and after each of them. */
export type RunnableHook = Exclude<HookName, "init" | "shutdown">;

/** Any fields of a hook's context. `scope` may be given in part. */
export type HookOverrides<Name extends HookName> = {
  [Key in keyof HookFields<Name>]?: Key extends "scope" ? Partial<RunScope> : HookFields<Name>[Key];
};

type Given = HookOverrides<"user-input"> &
  HookOverrides<"restore-quotes"> &
  HookOverrides<"user-prompt-submit"> &
  HookOverrides<"pre-tool-use"> &
  HookOverrides<"post-tool-use"> &
  HookOverrides<"post-model-call">;

export function scopeFor({ conversationId = "conversation-1", userId = "user-1", scope }: Given): RunScope {
  const ids = { conversationId, turnId: "turn-1", runId: "run-1", parentRunId: null, tenantId: null };
  return { ...ids, userId, metadata: {}, context: {}, ...scope };
}

/** A whole context. Fields that say the same thing, such as `prompt` and `latestMessages`, follow each other. */
export function fieldsFor<Name extends RunnableHook>(
  name: Name,
  overrides: HookOverrides<Name>,
): HookFields<Name> {
  const { scope: _, ...rest } = overrides as Given;
  return { ...defaultsFor(overrides as Given)[name], ...rest } as HookFields<Name>;
}

function defaultsFor(given: Given): { [Name in RunnableHook]: HookFields<Name> } {
  const scope = scopeFor(given);
  const { conversationId, userId, turnId: requestId } = scope;
  const list = given.messages ?? given.messagesView ?? given.latestMessages ?? given.originalMessages;
  const prompt = given.prompt ?? (list ? lastUserText(list) : "Hello.");
  const asked: Message[] = list ? [...list] : [{ role: "user", content: [{ type: "text", text: prompt }] }];
  const call = given.call ?? { id: given.toolResponse?.tool_use_id ?? "call-1", name: "lookup", input: {} };
  const called: Message[] = [...asked, { role: "assistant", content: [{ type: "tool_use", ...call }] }];
  const riskLevel = given.riskLevel ?? given.tool?.riskLevel ?? "medium";
  const outcome = given.outcome ?? (given.toolResponse?.is_error ? "error" : "success");

  const { sources = [] } = given;
  const run = { conversationId, scope };
  const turn = { ...run, requestId, modelProfileKey: "main", isNonInteractive: false };
  const model = { ...run, callSite: "mainAgent", model: "scripted" };
  const lists = { isSideCall: false, messages: asked, messagesView: asked };

  return {
    "user-input": {
      tenantId: scope.tenantId,
      conversationId,
      userId,
      metadata: scope.metadata,
      context: scope.context,
      content: [{ type: "text", text: prompt }],
      refusal: null,
    },
    "turn-begin": { ...run, isResumed: false, workingDir: process.cwd() },
    "restore-quotes": { ...run, sources, texts: sources.map(() => null) },
    "user-prompt-submit": {
      ...turn,
      userMessageId: requestId,
      isHiddenPrompt: false,
      prompt,
      workingDir: process.cwd(),
      originalMessages: asked,
      latestMessages: asked,
      refusal: null,
    },
    "pre-model-call": {
      ...model,
      ...lists,
      systemPrompt: null,
      modelProfile: null,
      deferAssistantOutput: false,
      toolNames: [],
      settings: {},
      abortReason: null,
      refusal: null,
      reply: null,
      isFailover: false,
    },
    retrieve: {
      ...model,
      isFailover: false,
      isFirstCall: true,
      prompt,
      originalMessages: asked,
      latestMessages: asked,
      redraft: false,
    },
    "model-text": { ...run, callSite: "mainAgent", text: "Hello to you.", hold: 0, isFinal: true },
    "post-model-call": {
      ...model,
      ...lists,
      stopReason: given.error ? null : "end_turn",
      usage: { inputTokens: 0, outputTokens: 0 },
      content: given.error ? [] : [{ type: "text", text: "Hello to you." }],
      decision: "stop",
    },
    "pre-tool-use": {
      ...run,
      callSite: "mainAgent",
      isNonInteractive: false,
      messages: called,
      riskLevel,
      tool: { name: call.name, plugin: null, riskLevel, category: null, readOnly: false },
      originalCall: call,
      workingDir: process.cwd(),
      trustClass: "unknown",
      approval: null,
      gateData: null,
      result: null,
      call,
      decision: { type: "approve" },
    },
    "tool-output": { ...run, call, text: "Working.", hold: 0, isFinal: true },
    "post-tool-use": {
      ...model,
      messages: called,
      supportsDynamicUi: true,
      maxInputTokens: 200_000,
      call,
      outcome,
      toolResponse: {
        type: "tool_result",
        tool_use_id: call.id,
        content: "Done.",
        is_error: outcome !== "success",
      },
      additionalContext: null,
      resultFrom: null,
      attempt: 1,
      canRetry: (given.attempt ?? 1) < 3,
      retry: false,
    },
    "post-event": { ...run, stage: { type: "tool_completed", call, outcome } },
    "pre-compact": { ...run, trigger: "mid_turn", messages: asked, instructions: null, summary: null },
    "post-compact": { ...turn, trigger: "mid_turn", injectionMode: "full", history: asked },
    stop: {
      ...run,
      messages: asked,
      exitReason: "no_tool_calls",
      usage: { inputTokens: 0, outputTokens: 0 },
    },
    "turn-end": { ...run, isResumed: false, workingDir: process.cwd() },
    "conversation-deleted": { tenantId: scope.tenantId, conversationId },
    "conversations-cleared": { tenantId: scope.tenantId },
  };
}

function lastUserText(messages: readonly Message[]): string {
  const blocks = messages.findLast(({ role }) => role === "user")?.content ?? [];
  return blocks.flatMap((block) => (block.type === "text" ? block.text : [])).join("\n");
}
