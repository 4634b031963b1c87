import { errorForEndUser, type PendingCall, suspensionForEndUser, type Turn } from "@vellumai/runtime";
import type { Context } from "hono";
import { sendEvents } from "../events/event-stream.js";
import { lastSeqOf } from "../events/follow.js";
import type { Streams } from "../events/streams.js";
import type { Access, Env } from "./access.js";
import { Refusal, readOnly } from "./refusals.js";

export interface TurnRequest {
  conversationId: string;
  start(): Turn;
  /** The turn has earlier runs, which a stream does not repeat. */
  isContinuation?: boolean;
  /** The caller answers a call of another user's, and is told nothing of the turn but its ids. */
  isForeign?: boolean;
}

/** Starts the turn and answers in the form that the client asked for: ids, the result or a stream. */
export async function respondWithTurn(
  c: Context<Env>,
  streams: Streams,
  { conversationId, start, isContinuation, isForeign }: TurnRequest,
): Promise<Response> {
  const { access } = c.var;
  const { caller, runtime, settings } = access;
  if (!isForeign && c.req.header("Accept")?.includes("text/event-stream")) {
    const subscription = streams.subscribe(c, conversationId);
    try {
      const after = isContinuation ? await lastSeqOf(runtime, conversationId) : 0;
      const turn = start();
      const { turnId } = await turn.accepted;
      const conversation = await access.reach(conversationId);
      return sendEvents(c, subscription, { conversation, after, turn: { id: turnId, ended: turn.result } });
    } catch (error) {
      subscription.leave();
      throw error;
    }
  }

  const turn = start();
  const ids = await turn.accepted;
  if (c.req.query("wait") !== "true") return c.json(ids, 202);
  if (isForeign) return turn.result.then(() => c.json(ids, 202));

  // The id may have passed to another user's conversation since it was checked.
  if (isContinuation) await access.reach(conversationId);
  const { error, ...result } = await turn.result;
  if (!caller.isOperator) {
    result.usage = { ...result.usage, costUsd: undefined };
    result.suspensions = result.suspensions.map(suspensionForEndUser);
  }
  const show = caller.isOperator ? { errorDetails: true } : settings.show;
  return c.json({ ...result, ...(error && { error: errorForEndUser(error, show) }) });
}

/** The turn that an answer goes on with. A caller who may not answer learns only what they could already see. */
export function answering(
  access: Access,
  kind: "approval" | "suspension",
  call: PendingCall | null,
  isAllowed: boolean,
): Omit<TurnRequest, "start"> {
  if (call && isAllowed)
    return { conversationId: call.conversationId, isContinuation: true, isForeign: !access.owns(call) };
  if (!call || !access.sees(call))
    throw new Refusal(404, `${kind}_not_found`, `You have no ${kind} with that id.`);
  if (!access.owns(call)) throw readOnly();
  const [role, name] = "approver" in call ? ["approver", call.approver] : ["resolver", call.resolver];
  throw new Refusal(403, `${role}_required`, `Only "${name}" can answer this ${kind}.`);
}
