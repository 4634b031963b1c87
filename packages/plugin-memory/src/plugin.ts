import { parse, schemas } from "./input.js";
import { Library } from "./library.js";
import { recallHooks } from "./recall/hooks.js";
import { importItems } from "./storage/import.js";
import type { Owner } from "./storage/shelf.js";
import { memoryTools } from "./tools.js";
import type { Memory, MemoryOptions, MemoryPlugin } from "./types.js";

/** Remembers what users and the assistant say, and adds what is relevant to each new message. */
export function memory(options: MemoryOptions = {}): MemoryPlugin {
  const settings = parse(schemas.options, options, "options");
  let started: Library | undefined;

  function library(): Library {
    if (started) return started;
    throw new Error(
      "Memory is not running. Give the plugin to a runtime, and use it before that runtime closes.",
    );
  }

  return {
    name: "memory",
    tools: settings.tools ? memoryTools(library) : [],
    hooks: {
      init({ host, logger }) {
        // Hooks cannot tell runtimes apart, so sharing would mix the memories of two stores.
        if (started) {
          throw new Error("This memory plugin is running already. Call memory() once for each runtime.");
        }
        started = new Library(host, logger, settings);
      },
      ...(settings.maxTokens > 0 ? recallHooks(library, settings) : {}),
      "conversation-deleted": ({ conversationId }) => library().release(conversationId),
      "conversations-cleared": () => library().releaseAll(),
      async shutdown() {
        const closing = started;
        started = undefined;
        await closing?.close();
      },
    },

    async search(userId, query, { limit } = {}) {
      const hits = await library().search(
        user(userId),
        parse(schemas.text, query, "query"),
        parse(schemas.limit, limit, "limit") ?? 10,
      );
      return hits.map((hit) => ({ ...publicPart(hit.memory), score: hit.score }));
    },

    async list(userId, { limit } = {}) {
      const most = parse(schemas.limit, limit, "limit");
      const { space } = await library().open(user(userId));
      return space.replica
        .memories()
        .reverse()
        .sort((a, b) => b.at - a.at)
        .slice(0, most)
        .map(publicPart);
    },

    forget: async (userId, ids) => library().forget(user(userId), parse(schemas.ids, ids, "ids")),

    async import(userId, items, { onProgress } = {}) {
      const owner = user(userId);
      const progress = await importItems((await library().open(owner)).space, items, onProgress);
      // The cache has yet to see how large the index has grown.
      await library().open(owner);
      return progress;
    },
  };
}

function user(userId: string): Owner {
  return { userId: parse(schemas.userId, userId, "userId") };
}

function publicPart({ id, conversationId, speaker, text, at }: Memory): Memory {
  return { id, conversationId, speaker, text, at };
}
