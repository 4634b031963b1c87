import type { Operation, OperationOutcome } from "@vellumai/plugin-api";
import { describeThrown, toAgentError, toRunError, traceOf } from "../errors/errors.js";
import { Cancelled } from "../waiting/cancellation.js";
import { forTenant } from "./current-tenant.js";
import type { Pipeline } from "./pipeline.js";
import { HookFailure } from "./transaction.js";

/**
 * Runs `work` inside every plugin's instrument, once and at once, whatever they do. They get only what
 * `describe` says of the result; the caller gets the work's own promise.
 */
export function instrumented<T>(
  pipeline: Pipeline,
  operation: Operation,
  work: () => Promise<T>,
  describe: (result: T) => OperationOutcome,
): Promise<T> {
  if (pipeline.instruments.length === 0) return work();
  const { logger, tenantId } = pipeline.services;
  Object.freeze(operation);
  let result: Promise<T> | undefined;

  const enter = (depth: number): Promise<OperationOutcome> => {
    const instrument = pipeline.instruments[depth];
    if (!instrument) {
      result = work();
      return result.then((value) => Object.freeze(describe(value)), describeFailure);
    }
    const { plugin, host, wrap } = instrument;
    let outcome: Promise<OperationOutcome> | undefined;
    const next = (): Promise<OperationOutcome> => {
      outcome ??= enter(depth + 1);
      return outcome;
    };
    const warn = (thrown: unknown): void =>
      logger.warn({ plugin, ...traceOf(thrown) }, "A plugin's instrument threw, and was ignored.");
    try {
      const returned = wrap(operation, next, host);
      if (returned !== outcome && returned instanceof Promise) returned.catch(warn);
    } catch (thrown) {
      warn(thrown);
    }
    return next();
  };

  forTenant(tenantId, () => enter(0));
  return result as Promise<T>;
}

export function describeFailure(thrown: unknown): OperationOutcome {
  if (thrown instanceof Cancelled) return Object.freeze({ status: "cancelled" });
  const error = toRunError(toAgentError(thrown, "internal", "Failed"));
  const hookThrew = thrown instanceof HookFailure && thrown.kind === "threw";
  const details = hookThrew && { thrown: describeThrown(thrown.cause) };
  return Object.freeze({ status: "error", error, ...details });
}
