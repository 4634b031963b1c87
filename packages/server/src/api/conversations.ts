import { z } from "@hono/zod-openapi";
import type { JsonObject } from "@vellumai/plugin-api";
import {
  AgentError,
  type ConversationInfo,
  type CreateConversationOptions,
  type RuntimeMethods,
} from "@vellumai/runtime";
import type { Context } from "hono";
import type { Settings } from "../options.js";
import {
  type Api,
  actingUser,
  canRead,
  checkFields,
  defined,
  type Env,
  owns,
  reach,
  reachToChange,
  readableUser,
  runsServer,
  stampOf,
} from "./access.js";
import { noSuchConversation, Refusal } from "./refusals.js";
import * as schemas from "./schemas.js";
import { count, flag, id, inConversation, json, refusals } from "./schemas.js";

type Shown = z.infer<typeof schemas.conversation>;

const TITLE_LENGTH = 80;

const jsonText = z.string().transform((text, context) => {
  try {
    return JSON.parse(text);
  } catch {
    context.addIssue('Expected JSON, such as {"isOpen":true}');
  }
});

const listQuery = z.object({
  limit: count.min(1).max(500).default(50),
  cursor: z
    .string()
    .regex(/^\d{1,15}:./s, "Expected the cursor of an earlier page")
    .optional(),
  userId: id.optional(),
  parentId: id.optional().describe("Lists that conversation's subagents, for operators."),
  titles: flag,
  search: z
    .string()
    .min(1)
    .max(200)
    .optional()
    .describe("For operators: a part of the id, or words of the title or messages."),
  metadata: jsonText
    .optional()
    .describe("JSON with values that the metadata must have. For operators, or with `canSet`."),
});

export function addConversationRoutes(api: Api, settings: Settings): void {
  const show = async (c: Context<Env>, conversation: ConversationInfo): Promise<Shown> =>
    (await shownTo(c, settings, [conversation]))[0] as Shown;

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
      const { limit, cursor, userId, parentId, titles, search, metadata } = c.req.valid("query");
      // Either would let an end user guess at metadata that they are not shown.
      if (!caller.isOperator) checkFields(settings, caller, { metadata });
      if (!caller.isOperator && search)
        throw new Refusal(403, "operator_required", "Search is for operators.");
      const after = cursor === undefined ? undefined : fromCursor(cursor);
      const owner = readableUser(caller) === undefined ? userId : actingUser(caller, userId);
      const found = await c.var.runtime.conversations.list(
        defined({ userId: owner, parentId, after, limit, search, metadata }),
      );
      const page = found.filter((conversation) => canRead(caller, conversation));
      const described = await shownTo(c, settings, page);
      // One at a time, since a first message may hold megabytes of photos.
      if (titles === "true")
        for (const shown of described) shown.title ??= await titleOf(c.var.runtime, shown);
      const last = page[limit - 1];
      const next = last ? `${last.updatedAt}:${last.id}` : null;
      return c.json({ conversations: described, cursor: next }, 200);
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
      const { userId, metadata } = stampOf(caller, body as CreateConversationOptions);
      const options = defined({ ...body, userId, metadata });
      const created = await c.var.runtime.conversations.create(options as CreateConversationOptions);
      return c.json(await show(c, created), 201);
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
    async (c) => c.json(await show(c, await reach(c, c.req.valid("param").id)), 200),
  );

  api.openapi(
    {
      method: "patch",
      path: "/conversations/{id}",
      operationId: "updateConversation",
      request: {
        params: inConversation,
        body: {
          ...json(schemas.conversationChange, "Keys are merged, and null removes one."),
          required: true,
        },
      },
      responses: { 200: json(schemas.conversation, "The conversation as it now is."), ...refusals },
    },
    async (c) => {
      const { caller } = c.var;
      const { title, metadata: asked } = c.req.valid("json");
      checkFields(settings, caller, { metadata: asked });
      const { id, incarnation } = await reachToChange(c, c.req.valid("param").id);
      // What `authenticate` stamps is not the caller's to change.
      const changes = Object.entries(defined({ ...asked, title })).filter(
        ([key]) => !Object.hasOwn(caller.metadata ?? {}, key),
      );
      const metadata = Object.fromEntries(changes) as JsonObject;
      const updated = await c.var.runtime.conversations.update(id, { metadata, incarnation });
      return c.json(await show(c, updated), 200);
    },
  );

  api.openapi(
    {
      method: "delete",
      path: "/conversations/{id}",
      operationId: "deleteConversation",
      request: {
        params: inConversation,
        query: z.object({ incarnation: id.optional().describe("Spares a later conversation with this id.") }),
      },
      responses: { 204: { description: "Erased, and any turn cancelled." }, ...refusals },
    },
    async (c) => {
      const { id, incarnation } = await reachToChange(c, c.req.valid("param").id);
      const isMeant = (c.req.valid("query").incarnation ?? incarnation) === incarnation;
      if (!isMeant || !(await c.var.runtime.conversations.delete(id, { incarnation })))
        throw noSuchConversation();
      return c.body(null, 204);
    },
  );
}

function fromCursor(cursor: string): { updatedAt: number; id: string } {
  return { updatedAt: Number.parseInt(cursor, 10), id: cursor.slice(cursor.indexOf(":") + 1) };
}

async function shownTo(c: Context<Env>, { inspector }: Settings, page: ConversationInfo[]): Promise<Shown[]> {
  const isAnyBusy = page.some(({ status }) => status !== "idle");
  const { caller, runtime } = c.var;
  // The runtime itself lists its tenants' too, so an id is not enough.
  const interrupted = new Set(
    isAnyBusy ? (await runtime.conversations.interrupted()).map(({ incarnation }) => incarnation) : [],
  );
  const runningHere = isAnyBusy && runsServer(caller) ? inspector?.traces.running() : undefined;
  return page.map(({ metadata, ...rest }) => ({
    ...rest,
    isInterrupted: interrupted.has(rest.incarnation),
    ...(runningHere && { isRunningHere: runningHere.includes(rest.id) }),
    canChange: owns(caller, rest) && rest.parentId === null,
    ...(typeof metadata.title === "string" && { title: metadata.title }),
    ...(caller.isOperator && { metadata }),
  }));
}

async function titleOf(runtime: RuntimeMethods, { id, incarnation }: Shown): Promise<string> {
  const events = await runtime.conversations
    .events(id, { incarnation, types: ["message"], limit: 2 })
    .catch((error) => (AgentError.is(error, "conversation_not_found") ? [] : Promise.reject(error)));
  const blocks = events.flatMap((event) =>
    event.type === "message" && !event.isHidden ? event.message.content : [],
  );
  const text = blocks.find((block) => block.type === "text")?.text ?? "";
  return [...text.slice(0, 2 * TITLE_LENGTH)].slice(0, TITLE_LENGTH).join("");
}
