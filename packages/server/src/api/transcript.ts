import type { Message } from "@vellumai/plugin-api";
import { messageForEndUser } from "@vellumai/runtime";
import { toCursor } from "../events/cursor.js";
import { lastSeqOf } from "../events/follow.js";
import { defined } from "./defined.js";
import { type Routes, route } from "./route.js";
import { count, id, json, transcript } from "./schemas.js";

export const transcriptRoutes: Routes = {
  getTranscript: route("GET /conversations/{id}/messages", {
    query: {
      limit: count.min(1).default(100).describe("The latest so many, or fewer if they are very large."),
      before: id.optional().describe("Only entries before the one with this id."),
    },
    responses: { 200: json(transcript, "What was said, oldest first.") },
    async handle({ caller, access, runtime, settings, params, query: { limit, before } }) {
      const conversation = await access.reach(params.id);
      const { id, incarnation } = conversation;
      const includeHidden = caller.isOperator === true;
      const maxBytes = 2 * settings.limits.maxBodyBytes;
      const lastSeq = await lastSeqOf(runtime, id);
      const inbox = await runtime.conversations.queued(id);
      // Read last, since it fails if the id has passed to another conversation meanwhile.
      const query = defined({ incarnation, includeHidden, before, limit: limit + 1, maxBytes });
      const found = await runtime.conversations.transcript(id, query);

      const show = (message: Message): Message =>
        caller.isOperator ? message : messageForEndUser(message, settings.show);
      const entries = found.slice(-limit).map((entry) => ({ ...entry, message: show(entry.message) }));
      const queued = inbox
        .filter(({ isHidden }) => includeHidden || !isHidden)
        .filter(({ turnId }) => !found.some((entry) => entry.turnId === turnId))
        .map(({ turnId, content }) => ({ turnId, message: show({ role: "user", content: [...content] }) }));
      const bytes = found.reduce((sum, { message }) => sum + JSON.stringify(message).length, 0);
      const hasMore = found.length > limit || bytes > maxBytes;
      return { entries, hasMore, queued, cursor: toCursor(conversation, lastSeq), lastSeq };
    },
  }),
};
