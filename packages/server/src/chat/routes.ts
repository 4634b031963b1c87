import { z } from "@hono/zod-openapi";
import {
  type ChatTurn,
  type ConversationInfo,
  fromChatRequest,
  toUIMessageStreamResponse,
  toUIMessages,
} from "@vellumai/runtime";
import type { Context } from "hono";
import { type Api, canRead, type Env, reachToChange, stampOf } from "../api/access.js";
import { toRefusal } from "../api/refusals.js";
import { inConversation, json, refusals } from "../api/schemas.js";
import type { Streams } from "../events/streams.js";
import type { Caller, ChatOptions, Settings } from "../options.js";
import { isAtRest, latestTurn, replayed, unfinishedTurns } from "./replay.js";

const OUTCOMES = ["turn_completed", "approval_requested", "approval_resolved"] as const;

const chunks = {
  description: "An AI SDK UI message stream.",
  content: { "text/event-stream": { schema: z.looseObject({ type: z.string() }) } },
};

/** The routes of the AI SDK's `useChat`. Everyone gets the end user's view here, operators too. */
export function addChatRoutes(api: Api, settings: Settings, chat: ChatOptions, streams: Streams): void {
  const { runtime, show } = settings;
  const { aiVersion, supportsDynamicUi } = chat;

  function respond(c: Context<Env>, turn: ChatTurn | Promise<ChatTurn>, { onError } = settings): never {
    const { body, headers } = toUIMessageStreamResponse(turn, {
      aiVersion,
      show,
      onError: (error) => toRefusal(error, { show, onError }, false).message,
    });
    return c.newResponse(body, { headers }) as never;
  }

  /** A page names its chat before the first message makes it, so an unknown one is merely empty. */
  async function find(caller: Caller, id: string): Promise<ConversationInfo | null> {
    const conversation = await runtime.conversations.get(id);
    return conversation && canRead(caller, conversation) ? conversation : null;
  }

  api.openapi(
    {
      method: "post",
      path: "/chat",
      operationId: "chat",
      request: { body: { ...json(z.looseObject({}), "What `useChat` sends."), required: true } },
      responses: { 200: chunks, ...refusals },
    },
    (c) => {
      const options = { ...stampOf(c.var.caller), supportsDynamicUi };
      return respond(c, fromChatRequest(runtime, c.req.valid("json"), options));
    },
  );

  api.openapi(
    {
      method: "get",
      path: "/chat/{id}",
      operationId: "loadChat",
      request: { params: inConversation },
      responses: { 200: json(z.array(z.looseObject({})), "The `messages` for `useChat`."), ...refusals },
    },
    async (c) => {
      const conversation = await find(c.var.caller, c.req.valid("param").id);
      if (!conversation) return c.json([], 200);
      const { id, incarnation } = conversation;
      const approvals = await runtime.approvals.list({ conversationId: id });
      const queued = await runtime.conversations.queued(id);
      const events = await runtime.conversations.events(id, { types: OUTCOMES });
      const said = await runtime.conversations.transcript(id, { incarnation });
      const waiting = queued
        .filter(({ turnId }) => !said.some((entry) => entry.turnId === turnId))
        .map(({ turnId, content, isHidden }) => ({
          id: turnId,
          turnId,
          at: 0,
          message: { role: "user" as const, content: [...content] },
          ...(isHidden && { isHidden }),
        }));
      return c.json(toUIMessages([...said, ...waiting], { approvals, events, show }) as never, 200);
    },
  );

  api.openapi(
    {
      method: "get",
      path: "/chat/{id}/stream",
      operationId: "resumeChat",
      description: "The latest reply from its first word, whether or not it has ended.",
      request: { params: inConversation },
      responses: { 200: chunks, 204: { description: "There is no reply yet." }, ...refusals },
    },
    async (c) => {
      const conversation = await find(c.var.caller, c.req.valid("param").id);
      const turnId = conversation && (await latestTurn(runtime, conversation));
      if (!turnId) return c.body(null, 204);
      const { id } = conversation;
      const turn = { id: turnId, isOver: () => isAtRest(runtime, id, turnId) };
      const batches = streams.follow(c, { conversation, after: 0, turn });
      // Its failure was reported when it happened.
      return respond(c, replayed(runtime, id, turnId, batches), { ...settings, onError() {} });
    },
  );

  api.openapi(
    {
      method: "post",
      path: "/chat/{id}/stop",
      operationId: "stopChat",
      request: { params: inConversation },
      responses: {
        204: { description: "Its running, waiting and queued turns are cancelled." },
        ...refusals,
      },
    },
    async (c) => {
      const { id } = await reachToChange(settings, c.var.caller, c.req.valid("param").id);
      // The last goes first, so that none starts in the place of a cancelled one.
      for (const turnId of (await unfinishedTurns(runtime, id)).reverse()) {
        await runtime.cancel(turnId, { conversationId: id });
      }
      return c.body(null, 204);
    },
  );
}
