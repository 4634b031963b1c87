import { z } from "@hono/zod-openapi";
import type { SendOptions } from "@vellumai/runtime";
import { cursorShape, seqAt } from "../events/cursor.js";
import { sendEvents } from "../events/event-stream.js";
import { Refusal } from "./refusals.js";
import { respondWithTurn } from "./respond.js";
import { type Routes, route } from "./route.js";
import { eventStream, id, json, newMessage, notice, startsTurn } from "./schemas.js";
import { checkFields, stampOf } from "./trusted-fields.js";

const keyHeader = { "idempotency-key": id.optional().describe("A repeat follows the first turn.") };

export const turnRoutes: Routes = {
  sendMessage: route("POST /conversations/{id}/messages", {
    ...startsTurn,
    headers: keyHeader,
    body: json(newMessage, "Creates the conversation if there is none."),
    async handle({ c, caller, access, runtime, streams, params: { id: conversationId }, headers, body }) {
      checkFields(access, body);
      const idempotencyKey = oneKey(headers["idempotency-key"], body.idempotencyKey);
      // The runtime refuses these too, but an operator is told why.
      const known = caller.isOperator ? await access.find(conversationId) : null;
      if (known) access.checkChangeable(known);
      const stamp = stampOf(caller, body as SendOptions);
      const options = { ...body, ...stamp, conversationId, idempotencyKey } as SendOptions;
      return respondWithTurn(c, streams, { conversationId, start: () => runtime.send(options) });
    },
  }),

  sendNotice: route("POST /conversations/{id}/notices", {
    ...startsTurn,
    description:
      "For operators, and those whom `canSet` allows `isHiddenPrompt`. With `at`, the reply is always 202.",
    headers: keyHeader,
    body: json(notice, "A machine's message, which the user does not see."),
    async handle({ c, caller, access, runtime, streams, params: { id }, headers, body }) {
      await access.reachToChange(id);
      if (!caller.isOperator) checkFields(access, { isHiddenPrompt: true });
      const idempotencyKey = oneKey(headers["idempotency-key"], body.idempotencyKey);
      const at = body.at === undefined ? undefined : new Date(body.at);
      const start = () => runtime.notify(id, body.text, { at, idempotencyKey });
      if (at) return c.json(await start().accepted, 202);
      return respondWithTurn(c, streams, { conversationId: id, start });
    },
  }),

  streamEvents: route("GET /conversations/{id}/events", {
    query: {
      after: cursorShape
        .optional()
        .describe("Start after this event id or transcript `cursor`, not from the beginning."),
    },
    headers: { "last-event-id": cursorShape.optional().describe("Takes the place of `after`.") },
    responses: {
      200: { description: "Stored events from the log, then all as they happen.", content: eventStream },
    },
    async handle({ c, access, streams, params: { id }, query, headers }) {
      const conversation = await access.reach(id);
      const after = seqAt(conversation, headers["last-event-id"] ?? query.after ?? "0");
      const range = { conversation, after };
      return sendEvents(c, streams.join(c, range), range);
    },
  }),

  resumeTurn: route("POST /conversations/{id}/resume", {
    ...startsTurn,
    description: "Continues a turn that failed, or whose process died.",
    async handle({ c, access, runtime, streams, params: { id } }) {
      await access.reachToChange(id);
      const start = () => runtime.resume(id);
      return respondWithTurn(c, streams, { conversationId: id, start, isContinuation: true });
    },
  }),

  cancelTurn: route("POST /conversations/{id}/turns/{turnId}/cancel", {
    responses: { 200: json(z.object({ cancelled: z.boolean() }), "False if the turn is over or unknown.") },
    async handle({ access, runtime, params: { id, turnId } }) {
      await access.reachToChange(id);
      return { cancelled: await runtime.cancel(turnId, { conversationId: id }) };
    },
  }),

  rewindTurn: route("POST /conversations/{id}/turns/{turnId}/rewind", {
    responses: { 204: { description: "That turn and all later ones are undone." } },
    async handle({ access, runtime, params: { id, turnId } }) {
      const { incarnation } = await access.reachToChange(id);
      await runtime.conversations.rewind(id, turnId, { incarnation });
    },
  }),
};

function oneKey(header: string | undefined, field: string | undefined): string | undefined {
  if (header === undefined || field === undefined || header === field) return header ?? field;
  throw new Refusal(400, "invalid_input", "The Idempotency-Key header and idempotencyKey differ.");
}
