import * as z from "zod/mini";
import type { ResolveOptions, Turn } from "../api/turn.js";
import type { Engine } from "../engine.js";
import { AgentError } from "../errors/errors.js";
import { assertShape, checked, idShape, Malformed, objectShape } from "../errors/shape.js";
import { frozenCopy } from "../log/plain.js";
import { validate } from "../plugins/validate.js";
import { beginTurn } from "./handle.js";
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
    const approval = await engine.store.approvals.answer(id, answer);
    if (approval === "missing") throw new AgentError("approval_not_found", `There is no approval "${id}".`);
    if (approval === "answered") {
      throw new AgentError("approval_already_answered", `Approval "${id}" has been answered already.`);
    }
    const { conversationId, turnId } = approval;
    await handle.schedule({ conversationId, turnId, approvalId: id, signal: input.signal });
  });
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
