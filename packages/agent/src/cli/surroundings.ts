import type { JsonObject, Message, Plugin, RunHookContext } from "@vellumai/plugin-api";
import { readInstructions } from "./instructions.js";
import { localTime } from "./terminal/output.js";

/** Each is told on its own, so that a new day does not repeat AGENTS.md. */
type Facts = Record<"surroundings" | "project_instructions", string>;

/**
 * Tells the model its directory, the date and what AGENTS.md says. The system prompt keeps them as they were
 * when the conversation began, and a change goes ahead of the next message, so the cached prefix stays.
 */
export function surroundings(directoryOf: (metadata: JsonObject) => string): Plugin {
  async function current({ scope }: RunHookContext): Promise<Facts> {
    const dir = directoryOf(scope.metadata);
    return {
      surroundings: `Working directory: ${JSON.stringify(dir)}\nToday: ${localTime(Date.now()).slice(0, 10)}`,
      project_instructions: await readInstructions(dir),
    };
  }

  return {
    name: "surroundings",
    hooks: {
      async "user-prompt-submit"(ctx) {
        const { host, conversationId } = ctx;
        const [now, first] = [await current(ctx), await pinned(ctx)];
        if (!first)
          return void (await host.store.write([{ key: conversationId, value: now, conversationId }]));
        for (const tag of Object.keys(now) as (keyof Facts)[]) {
          const text = wrapped(tag, now[tag]);
          const told = lastTold(ctx.originalMessages, tag) ?? wrapped(tag, first[tag]);
          if (text !== told) prepend(ctx.latestMessages, text);
        }
      },
      async "pre-model-call"(ctx) {
        const isAgent = ctx.callSite === "mainAgent" || ctx.callSite === "subagentSpawn";
        const facts = isAgent ? await pinned(ctx) : undefined;
        const sections = Object.entries(facts ?? {}).flatMap(([tag, body]) =>
          body ? wrapped(tag, body) : [],
        );
        if (facts) ctx.systemPrompt = [ctx.systemPrompt, ...sections].filter(Boolean).join("\n\n");
      },
    },
  };
}

async function pinned({ host, conversationId }: RunHookContext): Promise<Facts | undefined> {
  return (await host.store.get(conversationId))?.value as Facts | undefined;
}

/** The body cannot close its tag. */
function wrapped(tag: string, body: string): string {
  const inert = body.replace(new RegExp(`<(?=\\s*/?\\s*${tag})`, "gi"), "&lt;");
  return `<${tag}>\n${inert || "There are none any more."}\n</${tag}>`;
}

function lastTold(history: readonly Message[], tag: string): string | undefined {
  const blocks = history.flatMap(({ role, content }) => (role === "user" ? content : []));
  return blocks.filter((block) => block.type === "text").findLast(({ text }) => text.startsWith(`<${tag}>`))
    ?.text;
}

/** After any tool results, which vendors require first. */
function prepend(messages: Message[], text: string): void {
  const content = messages.findLast(({ role }) => role === "user")?.content ?? [];
  content.splice(content.findLastIndex(({ type }) => type === "tool_result") + 1, 0, { type: "text", text });
}
