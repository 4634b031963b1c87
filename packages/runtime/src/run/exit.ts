import type { AgentLoopExitReason, Json } from "@vellumai/plugin-api";
import { AgentError, kindOf, toAgentError } from "../errors/errors.js";
import type { PendingCall } from "../store/store.js";
import { Cancelled } from "../waiting/cancellation.js";
import type { Run } from "./run.js";

/** How the loop ended. */
export interface Exit {
  readonly reason: AgentLoopExitReason;
  readonly error?: AgentError;
  readonly pending?: readonly PendingCall[];
  readonly output?: Json;
  readonly refusal?: string;
}

export function exitFor(run: Run, thrown: unknown): Exit {
  if (run.journal.failure) return { reason: "error", error: run.journal.failure };
  if (thrown instanceof Cancelled) return { reason: run.cancelReason };
  // A hook that must not be skipped may have failed only because the limit refused its model call.
  const ofHook = Object(Object(thrown).cause).cause;
  const cause = AgentError.is(ofHook, "cost_limit_reached") ? ofHook : thrown;
  const error = toAgentError(cause, "internal", "The run failed unexpectedly");
  switch (error.code) {
    case "refused":
      return { reason: "refused", refusal: error.message };
    case "aborted_by_hook":
    case "step_limit_reached":
    case "cost_limit_reached":
      return { reason: error.code, error };
    default:
      return { reason: kindOf(error) === "context_overflow" ? "context_too_large" : "error", error };
  }
}
