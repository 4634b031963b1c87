import { z } from "@hono/zod-openapi";
import {
  AgentError,
  type ChatTurn,
  errorForEndUser,
  fromChatRequest,
  toUIMessageStreamResponse,
} from "@vellumai/runtime";
import type { Context } from "hono";
import { type Api, type Env, findReadable, reachToChange, stampOf } from "../api/access.js";
import { Refusal, toRefusal } from "../api/refusals.js";
import { id, inConversation, json, refusals } from "../api/schemas.js";
import type { Streams } from "../events/streams.js";
import type { ChatOptions, Settings } from "../options.js";
import { restoreFiles } from "./files.js";
import { findChat } from "./history-routes.js";
import { isAtRest, latestTurn, replayed } from "./replay.js";

/** `fromChatRequest` checks the rest. */
const chatRequest = z.looseObject({ id, messages: z.array(z.unknown()) });

const chunks = {
  description: "An AI SDK UI message stream.",
  content: { "text/event-stream": { schema: z.looseObject({ type: z.string() }) } },
};

function refuseLateOutput(error: unknown): void {
  if (AgentError.is(error, "suspension_not_found") || AgentError.is(error, "suspension_already_resolved")) {
    throw new Refusal(409, error.code, errorForEndUser(error).message);
  }
}

/** The routes of the AI SDK's `useChat`. Everyone gets the end user's view here, operators too. */
export function addChatRoutes(api: Api, settings: Settings, chat: ChatOptions, streams: Streams): void {
  const { show } = settings;
  const { aiVersion, supportsDynamicUi } = chat;

  function respond(c: Context<Env>, turn: ChatTurn | Promise<ChatTurn>, { onError } = settings): never {
    const { body, headers } = toUIMessageStreamResponse(turn, {
      aiVersion,
      show,
      onError(error) {
        const { status, message } = toRefusal(error, { show, onError }, false);
        // Other refusals are worded for a program, and a chat shows this to a person.
        return status === 400 ? message : undefined;
      },
    });
    return c.newResponse(body, { headers }) as never;
  }

  api.openapi(
    {
      method: "post",
      path: "/chat",
      operationId: "chat",
      request: { body: { ...json(chatRequest, "What `useChat` sends."), required: true } },
      responses: { 200: chunks, ...refusals },
    },
    async (c) => {
      const body = c.req.valid("json");
      const history = () => findChat(c, settings, body.id);
      await restoreFiles(history, body.messages.at(-1), settings.limits.maxBodyBytes);
      const turn = fromChatRequest(c.var.runtime, body, { ...stampOf(c.var.caller), supportsDynamicUi });
      // Every open tab runs a client tool, so losing to another has a status of its own, which a page can ignore.
      if (Object(body.messages.at(-1)).role === "assistant")
        await turn.then(({ accepted }) => accepted).catch(refuseLateOutput);
      return respond(c, turn);
    },
  );

  api.openapi(
    {
      method: "get",
      path: "/chat/{id}/stream",
      operationId: "resumeChat",
      description: "The latest reply from its first word, whether or not it has ended.",
      request: {
        params: inConversation,
        query: z.object({ turnId: id.optional().describe("The reply of this turn instead.") }),
      },
      responses: { 200: chunks, 204: { description: "There is no reply yet." }, ...refusals },
    },
    async (c) => {
      const { runtime } = c.var;
      const { id } = c.req.valid("param");
      const conversation = await findReadable(c, id);
      if (!conversation) return c.body(null, 204);
      const turnId = c.req.valid("query").turnId ?? (await latestTurn(runtime, id));
      if (!turnId) return c.body(null, 204);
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
        204: {
          description: "The reply and the queued messages are cancelled. A waiting call goes on waiting.",
        },
        ...refusals,
      },
    },
    async (c) => {
      const { id } = await reachToChange(c, c.req.valid("param").id);
      const { runtime } = c.var;
      const cancel = (turnId: string) => runtime.cancel(turnId, { conversationId: id });
      // The last goes first, so that none starts in the place of a cancelled one. A notice is not the user's.
      for (const { turnId, isHidden } of (await runtime.conversations.queued(id)).reverse()) {
        if (!isHidden) await cancel(turnId);
      }
      const now = await runtime.conversations.get(id);
      if (now?.status === "running" && now.turnId) await cancel(now.turnId);
      return c.body(null, 204);
    },
  );
}
