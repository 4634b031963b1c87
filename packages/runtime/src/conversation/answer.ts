import * as z from "zod/mini";
import type { ResolveOptions, SuspensionAnswer, Turn } from "../api/turn.js";
import type { Engine } from "../engine.js";
import { AgentError } from "../errors/errors.js";
import { assertShape, checked, idShape, Malformed, objectShape } from "../errors/shape.js";
import { frozenCopy } from "../log/plain.js";
import { validate } from "../plugins/validate.js";
import type { AnswerItem, PendingCall, Resolution } from "../store/store.js";
import { beginTurn, type TurnHandle } from "./handle.js";
import { checkId } from "./queries.js";
import type { Scheduler } from "./scheduler.js";
import { signalShape } from "./send-options.js";

const resolveShape = z.strictObject({
  approve: z.boolean(),
  by: z.optional(idShape),
  remember: z.optional(z.boolean()),
  message: z.optional(z.string().check(z.maxLength(100_000))),
  input: z.optional(objectShape),
  signal: z.optional(signalShape),
});

const suspensionShape = z.partial(
  z.strictObject({ result: z.unknown(), error: z.string(), by: idShape, signal: signalShape }),
);

/** Stores the answer to an approval, and then has its turn scheduled. */
export function answerApproval(scheduler: Scheduler, id: string, input: ResolveOptions): Turn {
  const { engine } = scheduler;
  return beginTurn(scheduler, async (handle) => {
    checkId("approval id", id);
    const answer = checked("invalid_input", "resolve() was given bad options", () => {
      assertShape(resolveShape, input as unknown);
      const { approve, by = null, remember = false, message = null, input: edited } = input;
      if (edited && !approve) throw new Malformed("it goes only with approve: true", ["input"]);
      return frozenCopy({ approve, by, remember, message, input: edited });
    });
    if (answer.input) await checkEditedInput(engine, id, answer.input);
    await storeAnswer(scheduler, handle, "approval", { id, answer, signal: input.signal });
  });
}

/** The same for a suspension. With no `input`, it is cancelled. */
export function answerSuspension(scheduler: Scheduler, id: string, input?: SuspensionAnswer): Turn {
  return beginTurn(scheduler, async (handle) => {
    checkId("suspension id", id);
    const answer = checked("invalid_input", "resolve() was given bad options", (): Resolution => {
      if (input === undefined) return { outcome: "cancelled", by: null };
      assertShape(suspensionShape, input as unknown);
      const { result, error, by = null } = input;
      if ((result === undefined) === (error === undefined))
        throw new Malformed("give either result or error");
      const given = error === undefined ? { outcome: "result", result, by } : { outcome: "error", error, by };
      const [bytes, max] = [
        Buffer.byteLength(JSON.stringify(frozenCopy(given))),
        scheduler.engine.limits.maxPromptBytes,
      ];
      if (bytes > max) throw new Malformed(`it is ${bytes} bytes, and limits.maxPromptBytes is ${max}`);
      return frozenCopy(given) as Resolution;
    });
    await storeAnswer(scheduler, handle, "suspension", { id, answer, signal: input?.signal });
  });
}

/** The pending calls that can still be answered, though no process may have noticed the others' expiry yet. */
export function unexpired<Call extends PendingCall>(calls: readonly Call[]): Call[] {
  return calls.filter(({ expiresAt = Infinity }) => expiresAt > Date.now());
}

async function storeAnswer(
  scheduler: Scheduler,
  handle: TurnHandle,
  kind: "approval" | "suspension",
  { id, answer, signal }: Pick<AnswerItem, "id" | "answer"> & { signal: AbortSignal | undefined },
): Promise<void> {
  const { store } = scheduler.engine;
  const asked = await store[`${kind}s`].get(id);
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
}

/**
 * Refuses input that does not fit before the approval is used up, so that its author can try again. The run
 * that takes the answer checks it too, since this process may not have the tool.
 */
async function checkEditedInput(
  { store, plugins, limits }: Engine,
  id: string,
  input: unknown,
): Promise<void> {
  const approval = await store.approvals.get(id);
  const tool = approval && plugins.current.catalog.get(approval.call.name);
  if (!tool) return;
  const wait = { ms: limits.toolTimeoutMs };
  const { problem } = await validate(tool.schema, input, wait);
  // What a transform has made need not fit the schema, and only the run knows what it was made from.
  if (
    problem !== undefined &&
    (await validate(tool.schema, approval.call.input, wait)).problem === undefined
  ) {
    throw new AgentError("invalid_input", `The edited input does not fit the tool's schema. ${problem}`);
  }
}
