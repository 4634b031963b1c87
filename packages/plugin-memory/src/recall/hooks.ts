import type { Message, PluginHooks, RunHookContext } from "@vellumai/plugin-api";
import type { MemoriesOf } from "../memories.js";
import { quotedIn } from "./block.js";
import { Context } from "./context.js";
import { type Budget, select } from "./select.js";

/** The part of the budget that late overflow recovery gets. */
const MINIMAL_SHARE = 0.25;

/** The hooks that add memories to a turn. A subagent is meant to see only its task, so it gets none. */
export function recallHooks(memoriesOf: MemoriesOf, budget: Budget): PluginHooks {
  /** The prompts of the runs under way; empty for a hidden one, which is no reason to bring up the past. */
  const prompts = new Map<string, string>();

  async function recall(
    ctx: RunHookContext,
    prompt: string,
    history: readonly Message[],
    limits: Budget,
  ): Promise<string | null> {
    if (!prompt || ctx.scope.parentRunId !== null) return null;
    const context = new Context(history);
    const memories = memoriesOf(ctx.host);
    const hits = await memories.search(memories.ownerOf(ctx.scope), prompt, limits.maxMemories * 2, context);
    const relevant = hits.filter(({ isRelevant }) => isRelevant);
    const { chosen, block } = select(relevant, prompt, limits, { isVisible: (text) => context.has(text) });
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
    return block;
  }

  return {
    async "user-prompt-submit"(ctx) {
      const prompt = ctx.isHiddenPrompt ? "" : ctx.prompt;
      prompts.set(ctx.scope.runId, prompt);
      const block = await recall(ctx, prompt, ctx.originalMessages, budget);
      if (block) {
        prepend(
          ctx.latestMessages.findLast(({ role }) => role === "user"),
          block,
        );
      }
    },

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
      // A resumed run never saw its prompt submitted.
      const block = await recall(ctx, prompts.get(ctx.scope.runId) ?? texts.join("\n"), history, limits);
      if (block) prepend(message, block);
    },

    "turn-end"(ctx) {
      prompts.delete(ctx.scope.runId);
    },
  };
}

/** After any tool results, which vendors require first. */
function prepend(message: Message | undefined, text: string): void {
  const place = (message?.content.findLastIndex(({ type }) => type === "tool_result") ?? -1) + 1;
  message?.content.splice(place, 0, { type: "text", text });
}
