import { hash } from "node:crypto";
import type { Plugin, RunScope } from "@vellumai/plugin-api";

const MAX_AGE_MS = 60 * 60 * 1000;

/** The key of the request that each run is waiting to have answered. */
const misses = new WeakMap<RunScope, string>();

export const responseCache: Plugin = {
  name: "response-cache",
  order: "last", // The key must be of the request as the other plugins have left it.
  hooks: {
    async "pre-model-call"(ctx) {
      if (ctx.isSideCall) return;
      const { scope, model, systemPrompt, toolNames, settings, messagesView } = ctx;
      const asker = [scope.userId, scope.metadata, scope.context];
      const key = hash(
        "sha256",
        JSON.stringify([asker, model, systemPrompt, toolNames, settings, messagesView]),
      );
      const saved = (await ctx.host.store.get(key))?.value as { text: string; at: number } | undefined;
      misses.delete(scope);
      if (saved && Date.now() - saved.at < MAX_AGE_MS) ctx.reply = [{ type: "text", text: saved.text }];
      else misses.set(scope, key);
    },

    // By now every other plugin has vetted the reply, so nothing is kept that the transcript does not have.
    async "post-event"({ stage, scope, host, conversationId }) {
      const key = misses.get(scope);
      if (!key || stage.type !== "model_completed") return;
      const { content, stopReason } = stage.completion;
      const text = content.map((block) => (block.type === "text" ? block.text : "")).join("");
      const isWholeAnswer = stopReason === "end_turn" || stopReason === "stop";
      if (!text || !isWholeAnswer || content.some(({ type }) => type === "tool_use")) return;
      await host.store.write([{ key, value: { text, at: Date.now() }, conversationId }]);
    },
  },
};

export default responseCache;
