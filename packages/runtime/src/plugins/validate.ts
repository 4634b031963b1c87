import { messageOf } from "../errors/errors.js";
import { thaw } from "../history/plain.js";
import { Attempt } from "../waiting/attempt.js";
import { type Cancellation, Cancelled } from "../waiting/cancellation.js";
import type { CompiledSchema, Validation } from "./schema.js";

/** Checks a copy of the input. A zod schema is foreign code too: it may throw, or never settle. */
export class ValidationAttempt extends Attempt<Validation, Validation> {
  readonly #schema: CompiledSchema;
  readonly #input: unknown;

  constructor(schema: CompiledSchema, input: unknown, cancellation: Cancellation, timeoutMs: number) {
    super(cancellation, timeoutMs);
    this.#schema = schema;
    this.#input = input;
  }

  protected work(): Validation | Promise<Validation> {
    return this.#schema.validate(thaw(this.#input));
  }

  protected onValue(validation: Validation): Validation {
    return validation;
  }

  protected onError(thrown: unknown): Validation {
    if (thrown instanceof Cancelled) throw thrown;
    return { problem: `The check failed: ${messageOf(thrown)}` };
  }
}
