import type { Host } from "@vellumai/plugin-api";
import { parse, schemas, settingsOf } from "./input.js";
import { Memories, type Whose } from "./memories.js";
import { recallHooks } from "./recall/hooks.js";
import { memoryTools } from "./tools.js";
import type { Memory, MemoryOptions, MemoryPlugin, MemoryScope } from "./types.js";

/** Remembers what users and the assistant say, and adds what is relevant to each new message. */
export function memory(options: MemoryOptions = {}): MemoryPlugin {
  const settings = settingsOf(options);
  const running = new Map<Host, Memories>();

  function memoriesOf(host: Host | undefined): Memories {
    const memories = host && running.get(host);
    if (memories) return memories;
    throw new Error(
      "Memory is not running. Give the plugin to a runtime, and use it before that runtime closes.",
    );
  }

  /** A method has no context to say which runtime it means. */
  function locate(userId: string, scope: MemoryScope | undefined): [Memories, Whose] {
    if (running.size > 1) {
      throw new Error(
        `This memory plugin serves ${running.size} runtimes, so its methods cannot tell which you mean. Call memory() once for each.`,
      );
    }
    const memories = memoriesOf(running.keys().next().value);
    const metadata = parse(schemas.metadata, scope?.metadata, "metadata");
    const tenantId = parse(schemas.tenantId, scope?.tenantId, "tenantId") ?? memories.tenantId;
    return [memories, memories.user(tenantId, parse(schemas.userId, userId, "userId"), metadata)];
  }

  return {
    name: "memory",
    tools: settings.tools ? memoryTools(memoriesOf) : [],
    hooks: {
      init: (ctx) => void running.set(ctx.host, new Memories(ctx, settings)),
      ...(settings.maxTokens > 0 ? recallHooks(memoriesOf, settings, settings.remote !== undefined) : {}),
      async "restore-quotes"(ctx) {
        const blocks = await memoriesOf(ctx.host).restore(ctx.scope, ctx.sources);
        ctx.texts = ctx.texts.map((text, i) => blocks[i] ?? text);
      },
      "turn-end": ({ host, scope }) => memoriesOf(host).endRun(scope),
      "conversation-deleted": ({ host, conversationId }) => memoriesOf(host).release(conversationId),
      "conversations-cleared": ({ host, tenantId }) => memoriesOf(host).releaseAll(tenantId),
      async shutdown({ host }) {
        const closing = running.get(host);
        running.delete(host);
        await closing?.close();
      },
    },

    async search(userId, query, options) {
      const [memories, owner] = locate(userId, options);
      const limit = parse(schemas.limit, options?.limit, "limit") ?? 10;
      const explain = options?.explain === true;
      const hits = await memories.search(owner, parse(schemas.text, query, "query"), { limit, explain });
      return hits.map(({ memory, score, isRelevant, signals }) => ({
        ...publicPart(memory),
        score,
        ...(explain && { isRelevant, signals }),
      }));
    },

    async list(userId, options) {
      const [memories, owner] = locate(userId, options);
      const limit = parse(schemas.limit, options?.limit, "limit");
      const { synced } = await memories.open(owner);
      return [...synced.index.corpus.memories()]
        .reverse()
        .sort((a, b) => b.at - a.at)
        .slice(0, limit)
        .map(publicPart);
    },

    async forget(userId, ids, options) {
      const [memories, owner] = locate(userId, options);
      return memories.forget(owner, parse(schemas.ids, ids, "ids"));
    },

    async import(userId, items, options) {
      const [memories, owner] = locate(userId, options);
      return memories.import(owner, items, options?.onProgress);
    },
  };
}

function publicPart({ id, conversationId, speaker, text, at }: Memory): Memory {
  return { id, conversationId, speaker, text, at };
}
