import type { Engine } from "../engine.js";
import { AgentError } from "../errors/errors.js";
import { validate } from "../plugins/validate.js";

/**
 * Refuses input that does not fit before the approval is used up, so that its author can try again. The run
 * that takes the answer checks it too, since this process may not have the tool.
 */
export async function checkEditedInput(
  { store, plugins, limits }: Engine,
  id: string,
  input: unknown,
): Promise<void> {
  const approval = await store.approvals.get(id);
  const tool = approval && plugins.current.catalog.get(approval.call.name);
  const { problem } = tool ? await validate(tool.schema, input, { ms: limits.toolTimeoutMs }) : {};
  if (problem !== undefined) {
    throw new AgentError("invalid_input", `The edited input does not fit the tool's schema. ${problem}`);
  }
}
