import { AgentError, type ErrorCode, toAgentError } from "../errors/errors.js";
import type { ConversationRecord } from "../store/store.js";

/** An error whose message is a sentence about the conversation. */
export function refusal(code: ErrorCode, conversationId: string, predicate: string): AgentError {
  return new AgentError(code, `Conversation "${conversationId}" ${predicate}`);
}

/** The result of `withLease`, or the error for why it could not be had. */
export function held<T>(id: string, result: T | "busy" | "missing"): T {
  if (result === "missing") throw notFound(id);
  if (result !== "busy") return result as T;
  const advice = "Wait for its turn to end or, after a crash, for its lease to expire.";
  throw refusal("conversation_busy", id, `is in use. ${advice}`);
}

export function refuseSubagent({ id, parentId }: ConversationRecord): void {
  if (parentId === null) return;
  throw refusal("conversation_forbidden", id, `belongs to a subagent. Use its parent, "${parentId}".`);
}

export function notFound(id: string): AgentError {
  return new AgentError("conversation_not_found", `There is no conversation "${id}".`);
}

export function closedError(): AgentError {
  const message = "The runtime has been closed. Messages that it had accepted are still in its store.";
  return new AgentError("runtime_closed", message);
}

/** What has no code of its own came from the store. */
export function storeFailure(thrown: unknown): AgentError {
  return toAgentError(thrown, "store_failed", "The store failed");
}
