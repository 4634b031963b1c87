import { AgentError } from "../errors/errors.js";

export function leaseLost(conversationId: string): AgentError {
  return new AgentError(
    "lease_lost",
    `Conversation "${conversationId}" was deleted, or taken over by another process.`,
  );
}

export function leftToResume(conversationId: string): AgentError {
  return new AgentError(
    "runtime_closed",
    `The runtime was closed. The turn in conversation "${conversationId}" is stored, and goes on when it is resumed.`,
  );
}

export function conflictError(conversationId: string): AgentError {
  return new AgentError(
    "idempotency_conflict",
    `Conversation "${conversationId}" has had another message with this idempotency key. Use a new key for a new message.`,
  );
}

/** The result of `withLease`, or the error for why it could not be had. */
export function held<T>(conversationId: string, result: T | "busy" | "missing"): T {
  if (result === "missing") throw notFound(conversationId);
  if (result !== "busy") return result as T;
  const message = `Conversation "${conversationId}" is in use. Wait for its turn to end or, after a crash, for its lease to expire.`;
  throw new AgentError("conversation_busy", message);
}

export function notFound(conversationId: string): AgentError {
  return new AgentError("conversation_not_found", `There is no conversation "${conversationId}".`);
}

export function subagentError(id: string, parentId: string): AgentError {
  return new AgentError(
    "conversation_forbidden",
    `Conversation "${id}" belongs to a subagent. Use its parent, "${parentId}".`,
  );
}

export function closedError(): AgentError {
  return new AgentError(
    "runtime_closed",
    "The runtime has been closed. Messages that it had accepted are still in its store.",
  );
}

export function foreignError(id: string): AgentError {
  return new AgentError(
    "conversation_forbidden",
    `Conversation "${id}" belongs to another user. Send as the userId that began it.`,
  );
}

export function fullError(id: string, maxQueued: number): AgentError {
  return new AgentError(
    "inbox_full",
    `Conversation "${id}" has ${maxQueued} messages waiting (limits.maxQueuedMessages).`,
  );
}
