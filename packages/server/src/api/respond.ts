import { errorForEndUser, suspensionForEndUser, type Turn } from "@vellumai/runtime";
import type { Context } from "hono";
import { lastSeqOf } from "../events/follow.js";
import type { Streams } from "../events/streams.js";
import type { Settings } from "../options.js";
import { type Env, reach } from "./access.js";

export interface TurnRequest {
  conversationId: string;
  start(): Turn;
  /** The turn has earlier runs, which a stream does not repeat. */
  isContinuation?: boolean;
  /** The caller answers a call of another user's, and is told nothing of the turn but its ids. */
  isForeign?: boolean;
}

/**
 * Starts the turn and answers in the form that the client asked for: ids, the result or a stream.
 * The type is `never` because Hono's route types cannot describe a choice of media types.
 */
export async function respondWithTurn(
  c: Context<Env>,
  settings: Settings,
  streams: Streams,
  { conversationId, start, isContinuation, isForeign }: TurnRequest,
): Promise<never> {
  const { caller } = c.var;
  if (!isForeign && c.req.header("Accept")?.includes("text/event-stream")) {
    return streams.open(c, conversationId, async () => {
      const after = isContinuation ? await lastSeqOf(c.var.runtime, conversationId) : 0;
      const turn = start();
      const { turnId } = await turn.accepted;
      const conversation = await reach(c, conversationId);
      return { conversation, after, turn: { id: turnId, ended: turn.result } };
    }) as Promise<never>;
  }

  const turn = start();
  const ids = await turn.accepted;
  if (c.req.query("wait") !== "true") return c.json(ids, 202) as never;
  if (isForeign) return turn.result.then(() => c.json(ids, 202) as never);

  // The id may have passed to another user's conversation since it was checked.
  if (isContinuation) await reach(c, conversationId);
  const { error, ...result } = await turn.result;
  if (!caller.isOperator) {
    result.usage = { ...result.usage, costUsd: undefined };
    result.suspensions = result.suspensions.map(suspensionForEndUser);
  }
  const show = caller.isOperator ? { errorDetails: true } : settings.show;
  return c.json({ ...result, ...(error && { error: errorForEndUser(error, show) }) }) as never;
}
