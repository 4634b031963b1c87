import { z } from "@hono/zod-openapi";
import type { SendOptions } from "@vellumai/runtime";
import { cursorShape, seqAt } from "../events/cursor.js";
import type { Streams } from "../events/streams.js";
import type { Settings } from "../options.js";
import {
  type Api,
  checkChangeable,
  checkFields,
  findReadable,
  reach,
  reachToChange,
  stampOf,
} from "./access.js";
import { Refusal } from "./refusals.js";
import { respondWithTurn } from "./respond.js";
import * as schemas from "./schemas.js";
import { id, inConversation, json, refusals, turnResponses, waitQuery } from "./schemas.js";

const inTurn = inConversation.extend({ turnId: id });

const keyHeader = z.object({ "idempotency-key": id.optional().describe("A repeat follows the first turn.") });

function oneKey(header: string | undefined, field: string | undefined): string | undefined {
  if (header === undefined || field === undefined || header === field) return header ?? field;
  throw new Refusal(400, "invalid_input", "The Idempotency-Key header and idempotencyKey differ.");
}

export function addTurnRoutes(api: Api, settings: Settings, streams: Streams): void {
  api.openapi(
    {
      method: "post",
      path: "/conversations/{id}/messages",
      operationId: "sendMessage",
      request: {
        params: inConversation,
        query: waitQuery,
        headers: keyHeader,
        body: { ...json(schemas.newMessage, "Creates the conversation if there is none."), required: true },
      },
      responses: turnResponses,
    },
    async (c) => {
      const { caller, runtime } = c.var;
      const body = c.req.valid("json");
      checkFields(settings, caller, body);
      const conversationId = c.req.valid("param").id;
      const idempotencyKey = oneKey(c.req.valid("header")["idempotency-key"], body.idempotencyKey);
      // The runtime refuses these too, but an operator is told why.
      const known = caller.isOperator ? await findReadable(c, conversationId) : null;
      if (known) checkChangeable(caller, known);
      const stamp = stampOf(caller, body as SendOptions);
      const options = { ...body, ...stamp, conversationId, idempotencyKey } as SendOptions;
      return respondWithTurn(c, settings, streams, { conversationId, start: () => runtime.send(options) });
    },
  );

  api.openapi(
    {
      method: "post",
      path: "/conversations/{id}/notices",
      operationId: "sendNotice",
      description:
        "For operators, and those whom `canSet` allows `isHiddenPrompt`. With `at`, the reply is always 202.",
      request: {
        params: inConversation,
        query: waitQuery,
        headers: keyHeader,
        body: {
          ...json(schemas.notice, "A machine's message, which the user does not see."),
          required: true,
        },
      },
      responses: turnResponses,
    },
    async (c) => {
      const { caller, runtime } = c.var;
      const { text, at, idempotencyKey: key } = c.req.valid("json");
      const { id } = await reachToChange(c, c.req.valid("param").id);
      if (!caller.isOperator) checkFields(settings, caller, { isHiddenPrompt: true });
      const idempotencyKey = oneKey(c.req.valid("header")["idempotency-key"], key);
      if (at !== undefined)
        return c.json(await runtime.notify(id, text, { at: new Date(at), idempotencyKey }).accepted, 202);
      const start = () => runtime.notify(id, text, { idempotencyKey });
      return respondWithTurn(c, settings, streams, { conversationId: id, start });
    },
  );

  api.openapi(
    {
      method: "get",
      path: "/conversations/{id}/events",
      operationId: "streamEvents",
      request: {
        params: inConversation,
        query: z.object({
          after: cursorShape
            .optional()
            .describe("Start after this event id or transcript `cursor`, not from the beginning."),
        }),
        headers: z.object({
          "last-event-id": cursorShape.optional().describe("Takes the place of `after`."),
        }),
      },
      responses: {
        200: {
          description: "Stored events from the log, then all as they happen.",
          content: schemas.eventStream,
        },
        ...refusals,
      },
    },
    async (c) => {
      const conversation = await reach(c, c.req.valid("param").id);
      const cursor = c.req.valid("header")["last-event-id"] ?? c.req.valid("query").after ?? "0";
      const after = seqAt(conversation, cursor);
      return streams.open(c, conversation.id, { conversation, after }) as Promise<never>;
    },
  );

  api.openapi(
    {
      method: "post",
      path: "/conversations/{id}/resume",
      operationId: "resumeTurn",
      description: "Continues a turn that failed, or whose process died.",
      request: { params: inConversation, query: waitQuery },
      responses: turnResponses,
    },
    async (c) => {
      const { id } = await reachToChange(c, c.req.valid("param").id);
      const start = () => c.var.runtime.resume(id);
      return respondWithTurn(c, settings, streams, { conversationId: id, start, isContinuation: true });
    },
  );

  api.openapi(
    {
      method: "post",
      path: "/conversations/{id}/turns/{turnId}/cancel",
      operationId: "cancelTurn",
      request: { params: inTurn },
      responses: {
        200: json(z.object({ cancelled: z.boolean() }), "False if the turn is over or unknown."),
        ...refusals,
      },
    },
    async (c) => {
      const { id, turnId } = c.req.valid("param");
      await reachToChange(c, id);
      return c.json({ cancelled: await c.var.runtime.cancel(turnId, { conversationId: id }) }, 200);
    },
  );

  api.openapi(
    {
      method: "post",
      path: "/conversations/{id}/turns/{turnId}/rewind",
      operationId: "rewindTurn",
      request: { params: inTurn },
      responses: { 204: { description: "That turn and all later ones are undone." }, ...refusals },
    },
    async (c) => {
      const { id, turnId } = c.req.valid("param");
      const { incarnation } = await reachToChange(c, id);
      await c.var.runtime.conversations.rewind(id, turnId, { incarnation });
      return c.body(null, 204);
    },
  );
}
