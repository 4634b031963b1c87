import { z } from "@hono/zod-openapi";
import {
  AgentError,
  type ChatTurn,
  errorForEndUser,
  fromChatRequest,
  toUIMessageStreamResponse,
} from "@vellumai/runtime";
import type { Context } from "hono";
import type { Env } from "../api/access.js";
import { Refusal, toRefusal } from "../api/refusals.js";
import { type Routes, route } from "../api/route.js";
import { id, json } from "../api/schemas.js";
import { stampOf } from "../api/trusted-fields.js";
import { eventStream } from "../events/event-stream.js";
import type { Settings } from "../options.js";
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
export const chatRoutes: Routes = {
  chat: route("POST /chat", {
    body: json(chatRequest, "What `useChat` sends."),
    responses: { 200: chunks },
    async handle({ c, caller, runtime, settings, body }) {
      await restoreFiles(() => findChat(c, body.id), body.messages.at(-1), settings.limits.maxBodyBytes);
      const supportsDynamicUi = settings.chat?.supportsDynamicUi;
      const turn = fromChatRequest(runtime, body, { ...stampOf(caller), supportsDynamicUi });
      // Every open tab runs a client tool, so losing to another has a status of its own, which a page can ignore.
      if (Object(body.messages.at(-1)).role === "assistant")
        await turn.then(({ accepted }) => accepted).catch(refuseLateOutput);
      return respond(c, turn, settings);
    },
  }),

  resumeChat: route("GET /chat/{id}/stream", {
    description: "The latest reply from its first word, whether or not it has ended.",
    query: { turnId: id.optional().describe("The reply of this turn instead.") },
    responses: { 200: chunks, 204: { description: "There is no reply yet." } },
    async handle({ c, access, runtime, settings, streams, params: { id }, query }) {
      const conversation = await access.find(id);
      const turnId = conversation && (query.turnId ?? (await latestTurn(runtime, id)));
      if (!turnId) return;
      const turn = { id: turnId, isOver: () => isAtRest(runtime, id, turnId) };
      const range = { conversation, after: 0, turn };
      const batches = streams.join(c, range).batches(range);
      // Its failure was reported when it happened.
      return respond(c, replayed(runtime, id, turnId, batches), { ...settings, onError() {} });
    },
  }),

  stopChat: route("POST /chat/{id}/stop", {
    responses: {
      204: {
        description: "The reply and the queued messages are cancelled. A waiting call goes on waiting.",
      },
    },
    async handle({ access, runtime, params: { id } }) {
      await access.reachToChange(id);
      const cancel = (turnId: string) => runtime.cancel(turnId, { conversationId: id });
      // The last goes first, so that none starts in the place of a cancelled one. A notice is not the user's.
      for (const { turnId, isHidden } of (await runtime.conversations.queued(id)).reverse()) {
        if (!isHidden) await cancel(turnId);
      }
      const now = await runtime.conversations.get(id);
      if (now?.status === "running" && now.turnId) await cancel(now.turnId);
    },
  }),
};

function respond(c: Context<Env>, turn: ChatTurn | Promise<ChatTurn>, settings: Settings): Response {
  const { body, headers } = toUIMessageStreamResponse(turn, {
    aiVersion: settings.chat?.aiVersion,
    show: settings.show,
    onError(error) {
      const { status, message } = toRefusal(error, settings, false);
      // Other refusals are worded for a program, and a chat shows this to a person.
      return status === 400 ? message : undefined;
    },
  });
  return c.newResponse(body && eventStream(c.var.access, body.getReader()), { headers });
}
