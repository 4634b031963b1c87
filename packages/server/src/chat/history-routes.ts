import { z } from "@hono/zod-openapi";
import { AgentError } from "@vellumai/runtime";
import type { Context } from "hono";
import type { Env } from "../api/access.js";
import { type Routes, route } from "../api/route.js";
import { count, flag, id, json } from "../api/schemas.js";
import { readChanges } from "./changes.js";
import { findFile, sendFile } from "./files.js";
import { ChatHistory, PAGE_TURNS } from "./history.js";
import { longPoll } from "./long-poll.js";

const messages = z.array(z.looseObject({}));
const changes = z.looseObject({ cursor: z.string(), messages, isReset: z.boolean() });

/** A page names its chat before the first message makes it, so an unknown one is merely empty. */
export async function findChat(c: Context<Env>, id: string): Promise<ChatHistory | null> {
  const { access } = c.var;
  const conversation = await access.find(id);
  if (!conversation) return null;
  // The server may be mounted under any path. The route's own pattern says how deep.
  const depth = c.req.routePath.split("/").lastIndexOf("chat") + 1;
  const chats = new URL(c.req.url).pathname.split("/").slice(0, depth).join("/");
  return new ChatHistory(access, conversation, `${chats}/${encodeURIComponent(id)}`);
}

export const historyRoutes: Routes = {
  loadChat: route("GET /chat/{id}", {
    query: {
      limit: count.min(1).max(500).default(PAGE_TURNS).describe("How many turns."),
      before: id.optional().describe("The id of the first message of a later page."),
    },
    responses: { 200: json(messages, "The latest `messages` for `useChat`.") },
    async handle({ c, params: { id }, query: { limit, before } }) {
      const history = await findChat(c, id);
      if (!history) return [];
      const queued = before ? [] : await history.queued();
      return c.json(history.withQueued(await history.page(limit, before), queued));
    },
  }),

  getChatChanges: route("GET /chat/{id}/changes", {
    query: {
      after: z.string().max(200).optional().describe("The `cursor` of the last answer."),
      wait: flag.describe("Holds the request for up to 15 seconds, until something changes."),
    },
    responses: {
      200: json(changes, "The messages that changed or, with `isReset`, the latest page."),
      204: { description: "Nothing has changed." },
    },
    async handle({ c, streams, params: { id }, query: { after, wait } }) {
      const read = async () =>
        readChanges(await findChat(c, id), after).catch((error) =>
          AgentError.is(error, "conversation_not_found") ? readChanges(null, after) : Promise.reject(error),
        );
      const found = await (wait === "true" ? longPoll(c, streams, id, read) : read());
      if (found) return c.json(found);
    },
  }),

  getChatFile: route("GET /chat/{id}/files/{messageId}/{digest}", {
    description: "The `url` of a file part.",
    responses: { 200: { description: "The file." } },
    handle: async ({ c, params: { id, messageId, digest } }) =>
      sendFile(c, await findFile(await findChat(c, id), messageId, digest)),
  }),
};
