import { z } from "@hono/zod-openapi";
import { AgentError } from "@vellumai/runtime";
import type { Context } from "hono";
import { type Api, type Env, findReadable } from "../api/access.js";
import { count, flag, id, inConversation, json, refusals } from "../api/schemas.js";
import type { Streams } from "../events/streams.js";
import type { Settings } from "../options.js";
import { readChanges } from "./changes.js";
import { findFile, sendFile } from "./files.js";
import { ChatHistory, PAGE_TURNS } from "./history.js";
import { longPoll } from "./long-poll.js";

const messages = z.array(z.looseObject({}));

/** A page names its chat before the first message makes it, so an unknown one is merely empty. */
export async function findChat(c: Context<Env>, settings: Settings, id: string): Promise<ChatHistory | null> {
  const conversation = await findReadable(c, id);
  if (!conversation) return null;
  // The server may be mounted under any path. The route's own pattern says how deep.
  const depth = c.req.routePath.split("/").lastIndexOf("chat") + 1;
  const chats = new URL(c.req.url).pathname.split("/").slice(0, depth).join("/");
  return new ChatHistory(c.var.runtime, conversation, `${chats}/${encodeURIComponent(id)}`, settings.show);
}

export function addHistoryRoutes(api: Api, settings: Settings, streams: Streams): void {
  api.openapi(
    {
      method: "get",
      path: "/chat/{id}",
      operationId: "loadChat",
      request: {
        params: inConversation,
        query: z.object({
          limit: count.min(1).max(500).default(PAGE_TURNS).describe("How many turns."),
          before: id.optional().describe("The id of the first message of a later page."),
        }),
      },
      responses: { 200: json(messages, "The latest `messages` for `useChat`."), ...refusals },
    },
    async (c) => {
      const { limit, before } = c.req.valid("query");
      const history = await findChat(c, settings, c.req.valid("param").id);
      if (!history) return c.json([], 200);
      const queued = before ? [] : await history.queued();
      return c.json(history.withQueued(await history.page(limit, before), queued) as never, 200);
    },
  );

  api.openapi(
    {
      method: "get",
      path: "/chat/{id}/changes",
      operationId: "getChatChanges",
      request: {
        params: inConversation,
        query: z.object({
          after: z.string().max(200).optional().describe("The `cursor` of the last answer."),
          wait: flag.describe("Holds the request for up to 15 seconds, until something changes."),
        }),
      },
      responses: {
        200: json(
          z.looseObject({ cursor: z.string(), messages, isReset: z.boolean() }),
          "The messages that changed or, with `isReset`, the latest page.",
        ),
        204: { description: "Nothing has changed." },
        ...refusals,
      },
    },
    async (c) => {
      const { id } = c.req.valid("param");
      const { after, wait } = c.req.valid("query");
      const read = async () =>
        readChanges(await findChat(c, settings, id), after).catch((error) =>
          AgentError.is(error, "conversation_not_found") ? readChanges(null, after) : Promise.reject(error),
        );
      const changes = await (wait === "true"
        ? longPoll(c, { streams, chatId: id, pollMs: settings.limits.pollMs }, read)
        : read());
      return changes ? c.json(changes as never, 200) : c.body(null, 204);
    },
  );

  api.openapi(
    {
      method: "get",
      path: "/chat/{id}/files/{messageId}/{digest}",
      operationId: "getChatFile",
      description: "The `url` of a file part.",
      request: { params: inConversation.extend({ messageId: id, digest: id }) },
      responses: { 200: { description: "The file." }, ...refusals },
    },
    async (c) => {
      const { id, messageId, digest } = c.req.valid("param");
      return sendFile(c, await findFile(await findChat(c, settings, id), messageId, digest));
    },
  );
}
