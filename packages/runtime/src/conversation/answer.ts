import type { Json, ToolCall } from "@vellumai/plugin-api";
import * as z from "zod/mini";
import type { ResolveOptions, SuspensionAnswer, Turn } from "../api/turn.js";
import type { Engine } from "../engine.js";
import { AgentError, Malformed } from "../errors/errors.js";
import { assertShape, checked, idShape, objectShape, optionalFields } from "../errors/shape.js";
import { frozenCopy } from "../log/plain.js";
import { validate } from "../plugins/schema.js";
import type { AnswerItem, PendingCall } from "../store/store.js";
import { beginTurn } from "./handle.js";
import { checkId } from "./queries.js";
import type { Scheduler } from "./scheduler.js";
import { assertFits, signalShape } from "./send-options.js";

const resolveShape = z.strictObject({
  approve: z.boolean(),
  by: z.optional(idShape),
  remember: z.optional(z.boolean()),
  message: z.optional(z.string().check(z.maxLength(100_000))),
  input: z.optional(objectShape),
  signal: z.optional(signalShape),
});

const suspensionShape = optionalFields({
  result: z.unknown(),
  error: z.string(),
  by: idShape,
  signal: signalShape,
});

export function answerApproval(scheduler: Scheduler, id: string, input: ResolveOptions): Turn {
  return answerCall(scheduler, "approval", id, input?.signal, () => {
    assertShape(resolveShape, input);
    const { approve, by = null, remember = false, message = null, input: edited } = input;
    if (edited && !approve) throw new Malformed("it goes only with approve: true", ["input"]);
    return { approve, by, remember, message, input: edited };
  });
}

export function cancelSuspension(scheduler: Scheduler, id: string, signal?: AbortSignal): Turn {
  return answerCall(scheduler, "suspension", id, signal, () => ({ outcome: "cancelled", by: null }));
}

export function answerSuspension(scheduler: Scheduler, id: string, input: SuspensionAnswer): Turn {
  return answerCall(scheduler, "suspension", id, input?.signal, () => {
    assertShape(suspensionShape, input);
    const { result, error, by = null } = input;
    if ((result === undefined) === (error === undefined)) throw new Malformed("give either result or error");
    assertFits(JSON.stringify(frozenCopy({ result, error })), scheduler.engine.limits.maxPromptBytes);
    if (error !== undefined) return { outcome: "error", error, by };
    return { outcome: "result", result: result as Json, by };
  });
}

/** The pending calls that can still be answered, though no process may have noticed the others' expiry yet. */
export function unexpired<Call extends PendingCall>(calls: readonly Call[]): Call[] {
  return calls.filter(({ expiresAt = Infinity }) => expiresAt > Date.now());
}

/** Stores the answer that `read` makes of the caller's options, and then has its turn scheduled. */
function answerCall(
  scheduler: Scheduler,
  kind: "approval" | "suspension",
  id: string,
  signal: AbortSignal | undefined,
  read: () => AnswerItem["answer"],
): Turn {
  const { store } = scheduler.engine;
  return beginTurn(scheduler, async (handle) => {
    checkId(`${kind} id`, id);
    const answer = checked("invalid_input", "resolve() was given bad options", () => frozenCopy(read()));
    const asked = await store[`${kind}s`].get(id);
    if (asked && "input" in answer && answer.input)
      await checkEdit(scheduler.engine, asked.call, answer.input);
    if (asked && unexpired([asked]).length === 0) {
      await store.timers.fire(asked.conversationId, id);
      await scheduler.announce(asked.conversationId);
      throw new AgentError(`${kind}_expired`, `The time to answer ${kind} "${id}" is over.`);
    }
    const call = asked ? await store[`${kind}s`].answer(id, answer) : "missing";
    if (call === "missing") throw new AgentError(`${kind}_not_found`, `There is no ${kind} "${id}".`);
    if (call === "answered") {
      const code = kind === "approval" ? "approval_already_answered" : "suspension_already_resolved";
      throw new AgentError(code, `The ${kind} "${id}" has been answered already.`);
    }
    // A postponed call's answer starts a turn of its own, all of which is the caller's.
    const answerId = call.turnId === asked?.turnId ? id : undefined;
    await handle.schedule({ conversationId: call.conversationId, turnId: call.turnId, answerId, signal });
  });
}

/**
 * Refuses input that does not fit before the approval is used up, so that its author can try again. The run
 * that takes the answer checks it too, since this process may not have the tool.
 */
async function checkEdit({ plugins, limits }: Engine, call: ToolCall, input: unknown): Promise<void> {
  const tool = plugins.current.catalog.get(call.name);
  if (!tool) return;
  const wait = { ms: limits.toolTimeoutMs };
  const { problem } = await validate(tool.schema, input, wait);
  // A transform's output need not fit the schema, and only the run has the original input.
  if (problem !== undefined && (await validate(tool.schema, call.input, wait)).problem === undefined)
    throw new AgentError("invalid_input", `The edited input does not fit the tool's schema. ${problem}`);
}
