import { z } from "@hono/zod-openapi";
import type { JsonObject } from "@vellumai/plugin-api";
import {
  AgentError,
  type ConversationInfo,
  type CreateConversationOptions,
  type RuntimeMethods,
} from "@vellumai/runtime";
import type { Access } from "./access.js";
import { defined } from "./defined.js";
import { noSuchConversation, Refusal } from "./refusals.js";
import { type Routes, route } from "./route.js";
import { conversation, conversationChange, count, flag, id, json, newConversation } from "./schemas.js";
import { actingUser, checkFields, stampOf } from "./trusted-fields.js";

export type ShownConversation = z.infer<typeof conversation>;
export type ConversationPage = z.infer<typeof page>;

const TITLE_LENGTH = 80;

const jsonText = z.string().transform((text, context) => {
  try {
    return JSON.parse(text);
  } catch {
    context.addIssue('Expected JSON, such as {"isOpen":true}');
  }
});

const listQuery = {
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
};

const page = z.object({ conversations: z.array(conversation), cursor: z.string().nullable() });

export const conversationRoutes: Routes = {
  listConversations: route("GET /conversations", {
    query: listQuery,
    responses: { 200: json(page, "Most recently active first. `cursor` asks for the next page.") },
    async handle({ caller, access, runtime, query }) {
      const { limit, cursor, parentId, titles, search, metadata } = query;
      // Either would let an end user guess at metadata that they are not shown.
      if (!caller.isOperator) checkFields(access, { metadata });
      if (!caller.isOperator && search)
        throw new Refusal(403, "operator_required", "Search is for operators.");
      const after = cursor === undefined ? undefined : fromCursor(cursor);
      const userId = access.readableUser === undefined ? query.userId : actingUser(caller, query.userId);
      const found = await runtime.conversations.list(
        defined({ userId, parentId, after, limit, search, metadata }),
      );
      const readable = found.filter((each) => access.canRead(each));
      const conversations = await shownTo(access, readable);
      // One at a time, since a first message may hold megabytes of photos.
      if (titles === "true") for (const shown of conversations) shown.title ??= await titleOf(runtime, shown);
      const last = readable[limit - 1];
      return { conversations, cursor: last ? `${last.updatedAt}:${last.id}` : null };
    },
  }),

  createConversation: route("POST /conversations", {
    body: {
      ...json(newConversation, "Optional, as is this call: a message creates one too."),
      required: false,
    },
    responses: { 201: json(conversation, "The new conversation.") },
    async handle({ c, caller, access, runtime, body }) {
      checkFields(access, body);
      const { userId, metadata } = stampOf(caller, body as CreateConversationOptions);
      const options = defined({ ...body, userId, metadata }) as CreateConversationOptions;
      return c.json(await show(access, await runtime.conversations.create(options)), 201);
    },
  }),

  getConversation: route("GET /conversations/{id}", {
    responses: { 200: json(conversation, "The conversation.") },
    handle: async ({ access, params }) => show(access, await access.reach(params.id)),
  }),

  updateConversation: route("PATCH /conversations/{id}", {
    body: json(conversationChange, "Keys are merged, and null removes one."),
    responses: { 200: json(conversation, "The conversation as it now is.") },
    async handle({ caller, access, runtime, params: { id }, body }) {
      checkFields(access, body);
      const { incarnation } = await access.reachToChange(id);
      // What `authenticate` stamps is not the caller's to change.
      const changes = Object.entries(defined({ ...body.metadata, title: body.title })).filter(
        ([key]) => !Object.hasOwn(caller.metadata ?? {}, key),
      );
      const metadata = Object.fromEntries(changes) as JsonObject;
      return show(access, await runtime.conversations.update(id, { metadata, incarnation }));
    },
  }),

  deleteConversation: route("DELETE /conversations/{id}", {
    query: { incarnation: id.optional().describe("Spares a later conversation with this id.") },
    responses: { 204: { description: "Erased, and any turn cancelled." } },
    async handle({ access, runtime, params: { id }, query }) {
      const { incarnation } = await access.reachToChange(id);
      const isMeant = (query.incarnation ?? incarnation) === incarnation;
      if (!isMeant || !(await runtime.conversations.delete(id, { incarnation }))) throw noSuchConversation();
    },
  }),
};

function fromCursor(cursor: string): { updatedAt: number; id: string } {
  return { updatedAt: Number.parseInt(cursor, 10), id: cursor.slice(cursor.indexOf(":") + 1) };
}

async function show(access: Access, found: ConversationInfo): Promise<ShownConversation> {
  return (await shownTo(access, [found]))[0] as ShownConversation;
}

async function shownTo(access: Access, found: ConversationInfo[]): Promise<ShownConversation[]> {
  const isAnyBusy = found.some(({ status }) => status !== "idle");
  const { caller, runtime, settings } = access;
  // The runtime itself lists its tenants' too, so an id is not enough.
  const interrupted = new Set(
    isAnyBusy ? (await runtime.conversations.interrupted()).map(({ incarnation }) => incarnation) : [],
  );
  const runningHere = isAnyBusy && access.runsServer ? settings.inspector?.traces.running() : undefined;
  return found.map(({ metadata, ...rest }) => ({
    ...rest,
    isInterrupted: interrupted.has(rest.incarnation),
    ...(runningHere && { isRunningHere: runningHere.includes(rest.id) }),
    canChange: access.owns(rest) && rest.parentId === null,
    ...(typeof metadata.title === "string" && { title: metadata.title }),
    ...(caller.isOperator && { metadata }),
  }));
}

async function titleOf(runtime: RuntimeMethods, { id, incarnation }: ShownConversation): Promise<string> {
  const events = await runtime.conversations
    .events(id, { incarnation, types: ["message"], limit: 2 })
    .catch((error) => (AgentError.is(error, "conversation_not_found") ? [] : Promise.reject(error)));
  const blocks = events.flatMap((event) =>
    event.type === "message" && !event.isHidden ? event.message.content : [],
  );
  const text = blocks.find((block) => block.type === "text")?.text ?? "";
  return [...text.slice(0, 2 * TITLE_LENGTH)].slice(0, TITLE_LENGTH).join("");
}
