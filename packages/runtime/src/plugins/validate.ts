import { messageOf } from "../errors/errors.js";
import { thaw } from "../log/plain.js";
import { Cancelled } from "../waiting/cancellation.js";
import { type WaitLimits, withDeadline } from "../waiting/deadline.js";
import type { CompiledSchema, Validation } from "./schema.js";

/** Checks a copy of the input. A zod schema is foreign code too: it may throw, or never settle. */
export async function validate(
  schema: CompiledSchema,
  input: unknown,
  limits: WaitLimits,
): Promise<Validation> {
  try {
    return await withDeadline(() => schema.validate(thaw(input)), limits);
  } catch (thrown) {
    if (thrown instanceof Cancelled) throw thrown;
    return { problem: `The check failed: ${messageOf(thrown)}` };
  }
}
