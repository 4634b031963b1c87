import { en } from "zod/locales";
import * as z from "zod/mini";
import { AgentError, describeProblem, type ErrorCode, Malformed } from "./errors.js";

const english = { error: en().localeError };

/** Any object that is not an array. */
export const objectShape: z.ZodMiniType<Record<string, unknown>> = z.custom(
  (value) => typeof value === "object" && value !== null && !Array.isArray(value),
  "expected an object",
);

export const functionShape: z.ZodMiniType = z.custom(
  (value) => typeof value === "function",
  "expected a function",
);

export const countShape: z.ZodMiniType<number> = z.int().check(z.nonnegative());
export const positiveShape: z.ZodMiniType<number> = z.int().check(z.positive());
/** At most the longest delay that `setTimeout` takes. */
export const durationShape = z.number().check(z.positive(), z.lte(2 ** 31 - 1));

/** Fit to be a key in any store. */
export const idShape: z.ZodMiniType<string> = z.string().check(
  z.minLength(1),
  z.refine((id) => Buffer.byteLength(id) <= 256, "expected at most 256 bytes"),
  z.refine((id) => id.isWellFormed() && !/\p{Cc}/u.test(id), "expected no control or half characters"),
);

/** An object that may have any of these fields, and no other. */
export function optionalFields(fields: Record<string, z.ZodMiniType>): z.ZodMiniType {
  return z.partial(z.strictObject(fields));
}

/** Throws `Malformed` unless the value fits. The value itself is kept, with its key order. */
export function assertShape(schema: z.ZodMiniType, value: unknown): void {
  if (z.validate(schema, value)) return;
  const issue = schema.safeParse(value, english).error?.issues[0];
  throw new Malformed(issue?.message.replace("Invalid input: ", "") ?? "invalid", issue?.path);
}

/** Runs a check on a caller's input, and gives any failure a code and a subject. */
export function checked<T>(code: ErrorCode, subject: string, check: () => T): T {
  try {
    return check();
  } catch (thrown) {
    if (AgentError.is(thrown)) throw thrown;
    throw new AgentError(code, `${subject}: ${describeProblem(thrown)}`);
  }
}

/** Gives back a caller's value if it fits, and otherwise throws `invalid_input`. */
export function checkInput<T>(subject: string, schema: z.ZodMiniType, value: T): T {
  checked("invalid_input", subject, () => assertShape(schema, value));
  return value;
}
