import type {
  Message,
  PluginHooks,
  RetrieveContext,
  RunHookContext,
  TextContent,
} from "@vellumai/plugin-api";
import type { MemoriesOf } from "../memories.js";
import { inSlice } from "../slices.js";
import { quotedIn } from "./block.js";
import { Context } from "./context.js";
import { type Budget, select } from "./select.js";

/** The part of the budget that late overflow recovery gets. */
const MINIMAL_SHARE = 0.25;
/** How many matches are read, however few are wanted, since a correction may rank below its old fact. */
const DEPTH = 40;

type PromptContext = RunHookContext & Pick<RetrieveContext, "originalMessages" | "latestMessages">;

/** The hooks that add memories to a turn. A subagent is meant to see only its task, so it gets none. */
export function recallHooks(memoriesOf: MemoriesOf, budget: Budget, isRemote: boolean): PluginHooks {
  async function recall(
    ctx: RunHookContext,
    prompt: string,
    history: readonly Message[],
    limits: Budget,
  ): Promise<TextContent | null> {
    if (!prompt || ctx.scope.parentRunId !== null) return null;
    const context = new Context(history);
    const memories = memoriesOf(ctx.host);
    const limit = Math.max(DEPTH, limits.maxMemories * 2);
    const hits = await memories.search(memories.ownerOf(ctx.scope), prompt, {
      limit,
      isSeen: context.isSeen,
    });
    const relevant = hits.filter(({ isRelevant }) => isRelevant);
    if (relevant.every(({ isSeen }) => isSeen)) return null;
    // One that the model can see already may be the correction, or what the others repeat.
    const { chosen, ...given } = await inSlice(() =>
      select(relevant, prompt, limits, { isVisible: (text) => context.has(text) }),
    );
    if (chosen.length === 0) return null;
    // No text: listeners may store the event where deleting the memory would not reach it.
    const recalled = chosen.map(({ memory: { id, conversationId, speaker, at }, score }) => ({
      id,
      conversationId,
      speaker,
      at,
      score,
    }));
    ctx.broadcast({ type: "memory_recalled", memories: recalled });
    memories.runOf(ctx.scope).blocks.push(given);
    return { type: "text", text: given.block, quoteOf: given.quote };
  }

  async function recallInto(ctx: PromptContext, prompt: string): Promise<void> {
    memoriesOf(ctx.host).runOf(ctx.scope).prompt = prompt;
    const block = await recall(ctx, prompt, ctx.originalMessages, budget);
    if (!block) return;
    const message = ctx.latestMessages.findLast(({ role }) => role === "user");
    prepend(message, block);
  }

  // Another service may get the prompt only once every hook has vetted it.
  const onPrompt: PluginHooks = isRemote
    ? { retrieve: (ctx) => (ctx.isFirstCall ? recallInto(ctx, ctx.prompt) : undefined) }
    : { "user-prompt-submit": (ctx) => recallInto(ctx, ctx.isHiddenPrompt ? "" : ctx.prompt) };

  return {
    ...onPrompt,
    async "post-compact"(ctx) {
      if (ctx.trigger === "turn_start" || ctx.trigger === "manual" || ctx.scope.parentRunId !== null) return;
      const { history } = ctx;
      // The turn's message, or the summary if that has taken its place.
      const message = history.findLast(
        ({ role, content }) => role === "user" && content.every(({ type }) => type !== "tool_result"),
      );
      const texts = message?.content.flatMap((block) => (block.type === "text" ? block.text : [])) ?? [];
      if (!message || texts.some((text) => quotedIn(text).length > 0)) return;
      const share = ctx.injectionMode === "minimal" ? MINIMAL_SHARE : 1;
      const limits = {
        maxTokens: budget.maxTokens * share,
        maxMemories: Math.ceil(budget.maxMemories * share),
      };
      // A resumed run never saw its prompt submitted, and the history may hold what a redactor keeps back.
      const { prompt = isRemote ? "" : texts.join("\n") } = memoriesOf(ctx.host).runOf(ctx.scope);
      const block = await recall(ctx, prompt, history, limits);
      if (block) prepend(message, block);
    },
  };
}

/** After any tool results, which vendors require first. */
function prepend(message: Message | undefined, block: TextContent): void {
  const place = (message?.content.findLastIndex(({ type }) => type === "tool_result") ?? -1) + 1;
  message?.content.splice(place, 0, block);
}
