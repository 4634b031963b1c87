import { AsyncLocalStorage } from "node:async_hooks";
import { createHash } from "node:crypto";
import type {
  HookOperation,
  LLMCallSite,
  Message,
  Operation,
  OperationOutcome,
  Plugin,
  RunOperation,
  RuntimeEvent,
} from "@vellumai/plugin-api";
import type { Place, TapeEntry, TapeInput, TapeOutput } from "./entries.js";
import { diff } from "./patch.js";

/** A place, with what is under way there. */
export interface Position extends Place {
  readonly callSite?: LLMCallSite | null;
  readonly toolUseId?: string;
}

export interface TapeRecorder extends Plugin {
  /** The position of the code that calls this. */
  position(): Position | undefined;
}

type Fact = TapeInput | TapeOutput;

/** Hands each entry to `keep`, in order. Entries share the runtime's frozen messages. */
export function recorder(keep: (entry: TapeEntry) => void): TapeRecorder {
  const positions = new AsyncLocalStorage<Position>();
  const runs = new Map<string, Place>();
  const add = ({ conversationId, turnId, thread }: Place, fact: Fact | undefined): void => {
    if (fact) keep({ ...fact, conversationId, turnId, thread });
  };

  function placeOf(operation: Operation): Place | undefined {
    const outer = positions.getStore();
    if (operation.type === "send") return { ...operation, thread: "" };
    if (operation.type !== "run") return runs.get(operation.scope?.runId ?? "") ?? outer;
    if (operation.scope.parentRunId === null) return { ...operation.scope, thread: "" };
    return outer && { ...outer, thread: `${outer.thread}/${outer.toolUseId}` };
  }

  function hear(event: RuntimeEvent): void {
    if (event.type === "approval_resolved") {
      const { approvalId, approve, remember, by, message, input } = event;
      const answer = { approve, remember, by: by ?? undefined, message: message ?? undefined, input };
      add({ ...event, thread: "" }, { type: "answer", approvalId, answer });
    }
    const place = runs.get(event.runId ?? "");
    if (place) add(place, factOf(event));
  }

  return {
    name: "tape",
    position: () => positions.getStore(),
    hooks: { init: ({ host }) => void host.subscribe(hear) },
    async instrument(operation, next) {
      const place = placeOf(operation);
      if (!place) return;
      if (operation.type === "run") runs.set(operation.scope.runId, place);
      if (place.thread === "") add(place, opening(operation));
      const callSite = operation.type === "model" ? operation.callSite : undefined;
      const toolUseId = operation.type === "tool" ? operation.call.id : undefined;
      add(place, closing(operation, await positions.run({ ...place, callSite, toolUseId }, next)));
      if (operation.type === "run") runs.delete(operation.scope.runId);
    },
  };
}

/** Tells two histories of one conversation apart, at the cost of one message. */
export function fingerprintOf(history: readonly Message[]): string {
  const digest = createHash("sha256").update(JSON.stringify(history.at(-1) ?? null));
  return `${history.length} ${digest.digest("base64url").slice(0, 12)}`;
}

function opening(operation: Operation): Fact | undefined {
  if (operation.type === "run") return { type: "run", snapshot: operation.snapshot() };
  if (operation.type !== "send") return undefined;
  const { userId, metadata, content, options } = operation;
  return { type: "send", at: Date.now(), userId, metadata, content, options };
}

function closing(operation: Operation, outcome: OperationOutcome): Fact | undefined {
  const { status, error, output, content, model, stopReason, usage } = outcome;
  switch (operation.type) {
    case "send":
      return status === "ok"
        ? undefined
        : { type: "exit", reason: error?.code ?? "cancelled", detail: error?.message };
    case "run":
      return exit(operation, outcome);
    case "model": {
      const failure = { message: error?.message ?? "The call was cancelled.", kind: error?.kind };
      const ending = content ? { reply: { content, model, stopReason, usage } } : { error: failure };
      return { type: "model", callSite: operation.callSite, request: operation.originalRequest, ...ending };
    }
    case "tool":
      return output && { type: "tool", call: operation.call, output };
    case "hook":
      return edit(operation, outcome);
  }
}

function exit(run: RunOperation, { exitReason = "error", error, refusal }: OperationOutcome): Fact {
  const { systemPrompt, history } = run.snapshot();
  const detail = refusal ?? error?.reason;
  return { type: "exit", reason: exitReason, detail, systemPrompt, fingerprint: fingerprintOf(history) };
}

function edit(
  { plugin, hook, toolUseId }: HookOperation,
  { status, changes = [] }: OperationOutcome,
): Fact | undefined {
  const patch = changes.flatMap(({ field, before, after }) =>
    field === "hold" ? [] : diff(before, after, [field]),
  );
  if (status !== "error" && patch.length === 0) return undefined;
  return { type: "edit", plugin, hook, toolUseId, patch: status === "error" ? null : patch };
}

function factOf(event: RuntimeEvent): Fact | undefined {
  if (event.type === "tool_call") {
    return { type: "verdict", call: event.call, verdict: event.willRun ? "runs" : "is not run" };
  }
  if (event.type === "approval_requested") {
    const { id, call, reason } = event.approval;
    return { type: "verdict", call, verdict: "waits for approval", approval: { id, reason } };
  }
  const isReply = event.type === "message" && event.message.role === "assistant";
  return isReply ? { type: "reply", content: event.message.content } : undefined;
}
