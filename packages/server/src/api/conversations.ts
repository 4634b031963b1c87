import { z } from "@hono/zod-openapi";
import {
  type ConversationInfo,
  type CreateConversationOptions,
  messageForEndUser,
  type Runtime,
} from "@vellumai/runtime";
import { lastSeqOf } from "../events/follow.js";
import type { Caller, Settings } from "../options.js";
import {
  type Api,
  actingUser,
  canRead,
  checkFields,
  reach,
  reachToChange,
  readableUser,
  readFrom,
} from "./access.js";
import { Refusal } from "./refusals.js";
import * as schemas from "./schemas.js";
import { count, flag, id, inConversation, json, refusals } from "./schemas.js";

const TITLE_LENGTH = 80;

const listQuery = z.object({
  limit: count.min(1).max(500).default(50),
  cursor: z
    .string()
    .regex(/^\d{1,15}:./s, "Expected the cursor of an earlier page")
    .optional(),
  userId: id.optional(),
  parentId: id.optional().describe("Lists that conversation's subagents, for operators."),
  titles: flag,
});

export function addConversationRoutes(api: Api, settings: Settings): void {
  const { conversations } = settings.runtime;

  api.openapi(
    {
      method: "get",
      path: "/conversations",
      operationId: "listConversations",
      request: { query: listQuery },
      responses: {
        200: json(
          z.object({ conversations: z.array(schemas.conversation), cursor: z.string().nullable() }),
          "Most recently active first. `cursor` asks for the next page.",
        ),
        ...refusals,
      },
    },
    async (c) => {
      const { caller } = c.var;
      const { limit, cursor, userId, parentId, titles } = c.req.valid("query");
      const after = cursor === undefined ? undefined : fromCursor(cursor);
      const owner = readableUser(caller) === undefined ? userId : actingUser(caller, userId);
      const found = await conversations.list({ userId: owner, parentId, after, limit });
      const page = found.filter((conversation) => canRead(caller, conversation));
      const described = page.map(async (conversation) => ({
        ...shownTo(caller, conversation),
        ...(titles === "true" && { title: await titleOf(settings.runtime, conversation.id) }),
      }));
      const last = page[limit - 1];
      const next = last ? `${last.updatedAt}:${last.id}` : null;
      return c.json({ conversations: await Promise.all(described), cursor: next }, 200);
    },
  );

  api.openapi(
    {
      method: "post",
      path: "/conversations",
      operationId: "createConversation",
      request: {
        body: json(schemas.newConversation, "Optional, as is this call: a message creates one too."),
      },
      responses: { 201: json(schemas.conversation, "The new conversation."), ...refusals },
    },
    async (c) => {
      const { caller } = c.var;
      const body = c.req.valid("json");
      checkFields(settings, caller, body);
      const userId = actingUser(caller, body.userId);
      const options = { ...body, userId, metadata: { ...body.metadata, ...caller.metadata } };
      return c.json(shownTo(caller, await conversations.create(options as CreateConversationOptions)), 201);
    },
  );

  api.openapi(
    {
      method: "get",
      path: "/conversations/{id}",
      operationId: "getConversation",
      request: { params: inConversation },
      responses: { 200: json(schemas.conversation, "The conversation."), ...refusals },
    },
    async (c) =>
      c.json(shownTo(c.var.caller, await reach(settings, c.var.caller, c.req.valid("param").id)), 200),
  );

  api.openapi(
    {
      method: "delete",
      path: "/conversations/{id}",
      operationId: "deleteConversation",
      request: { params: inConversation },
      responses: { 204: { description: "Erased, and any turn cancelled." }, ...refusals },
    },
    async (c) => {
      await conversations.delete((await reachToChange(settings, c.var.caller, c.req.valid("param").id)).id);
      return c.body(null, 204);
    },
  );

  api.openapi(
    {
      method: "get",
      path: "/conversations/{id}/messages",
      operationId: "getTranscript",
      request: {
        params: inConversation,
        query: z.object({
          limit: count.min(1).optional().describe("Only the latest so many."),
          before: id.optional().describe("Only entries before the one with this id."),
        }),
      },
      responses: { 200: json(schemas.transcript, "What was said, oldest first."), ...refusals },
    },
    async (c) => {
      const { caller } = c.var;
      const { id } = c.req.valid("param");
      const { limit = Number.POSITIVE_INFINITY, before } = c.req.valid("query");
      const { lastSeq, all } = await readFrom(settings, caller, id, async () => ({
        lastSeq: await lastSeqOf(settings.runtime, id),
        all: await conversations.transcript(id, { includeHidden: caller.isOperator === true }),
      }));
      const end = before === undefined ? all.length : all.findLastIndex((entry) => entry.id === before);
      if (end < 0) throw new Refusal(400, "invalid_input", "before: The transcript has no such entry.");
      const page = all.slice(Math.max(0, end - limit), end);
      const entries = caller.isOperator
        ? page
        : page.map((entry) => ({ ...entry, message: messageForEndUser(entry.message, settings.show) }));
      return c.json({ entries, hasMore: end > limit, lastSeq } as never, 200);
    },
  );
}

function fromCursor(cursor: string): { updatedAt: number; id: string } {
  return { updatedAt: Number.parseInt(cursor, 10), id: cursor.slice(cursor.indexOf(":") + 1) };
}

function shownTo(
  caller: Caller,
  { metadata, ...rest }: ConversationInfo,
): z.infer<typeof schemas.conversation> {
  return caller.isOperator ? { ...rest, metadata } : rest;
}

async function titleOf(runtime: Runtime, id: string): Promise<string> {
  const events = await runtime.conversations.events(id, { types: ["message"], limit: 2 });
  const blocks = events.flatMap((event) =>
    event.type === "message" && !event.isHidden ? event.message.content : [],
  );
  const text = blocks.find((block) => block.type === "text")?.text ?? "";
  return [...text.slice(0, 2 * TITLE_LENGTH)].slice(0, TITLE_LENGTH).join("");
}
