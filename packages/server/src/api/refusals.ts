import { AgentError, type ErrorCode, errorForEndUser } from "@vellumai/runtime";
import type { Context } from "hono";
import { HTTPException } from "hono/http-exception";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import type { Settings } from "../options.js";
import type { Env } from "./access.js";

/** An answer other than success, in words that any caller may read. */
export class Refusal extends Error {
  constructor(
    readonly status: ContentfulStatusCode,
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

/** Another user's conversation gets the same answer as one that does not exist. */
export function noSuchConversation(): Refusal {
  return new Refusal(404, "conversation_not_found", "You have no conversation with that id.");
}

export function readOnly(): Refusal {
  return new Refusal(
    403,
    "conversation_forbidden",
    "This conversation is not yours, so you can only read it.",
  );
}

const STATUS_BY_CODE: Partial<Record<ErrorCode, ContentfulStatusCode>> = {
  invalid_input: 400,
  approval_not_found: 404,
  turn_not_found: 404,
  approval_already_answered: 409,
  approval_expired: 409,
  suspension_not_found: 404,
  suspension_already_resolved: 409,
  suspension_expired: 409,
  cancelled: 409,
  conversation_busy: 409,
  conversation_changed: 409,
  conversation_exists: 409,
  nothing_to_resume: 409,
  aborted_by_hook: 422,
  refused: 422,
  idempotency_conflict: 409,
  inbox_full: 429,
  runtime_closed: 503,
  store_failed: 503,
};

/** Turns anything thrown into `{ error: { code, message } }`. */
export function refuse(thrown: Error, c: Context<Env>, settings: Settings): Response {
  const { status, code, message } = toRefusal(thrown, settings, c.get("access")?.caller.isOperator === true);
  if (status === 401) c.header("WWW-Authenticate", "Bearer");
  // The rest of the body is not read, so the connection cannot carry another request.
  if (status === 413) c.header("Connection", "close");
  return c.json({ error: { code, message } }, status);
}

export function toRefusal(thrown: Error, { show, onError }: Settings, isOperator: boolean): Refusal {
  if (thrown instanceof Refusal) return thrown;
  if (thrown instanceof HTTPException && thrown.status < 500) {
    const message = thrown.status === 415 ? "Send the body as application/json." : thrown.message;
    return new Refusal(thrown.status, thrown.status === 401 ? "unauthorized" : "invalid_input", message);
  }
  const code = AgentError.is(thrown) ? thrown.code : "internal";
  if (code === "conversation_forbidden" || code === "conversation_not_found") return noSuchConversation();

  const status = STATUS_BY_CODE[code] ?? 500;
  if (status >= 500) onError(thrown);
  const isForAnyone = status < 500 && code !== "aborted_by_hook";
  // A hook's own words may quote what it was to hide, so only an operator gets them.
  const cause =
    isOperator && code === "aborted_by_hook" && thrown.cause instanceof Error ? thrown.cause.message : "";
  const error = { code, message: cause ? `${thrown.message} The cause: ${cause}` : thrown.message };
  return new Refusal(
    status,
    code,
    (isOperator || isForAnyone ? error : errorForEndUser(error, show)).message,
  );
}
