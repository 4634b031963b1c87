import type { CompactionStep, CompactionTrigger, ContentBlock, Message } from "@vellumai/plugin-api";
import { adoptEdits } from "../../hooks/adopt.js";
import { dispatch } from "../../hooks/dispatch.js";
import { isBlank } from "../../log/blocks.js";
import { placeMarks } from "../../log/marks.js";
import { createMessage, isSameList, mapBlocks } from "../../log/message.js";
import { deepFreeze } from "../../log/plain.js";
import { unquoted } from "../../log/quotes.js";
import { repair } from "../../log/repair.js";
import { commonEnds } from "../../log/seal.js";
import { restoredBlocks } from "../../plugins/restore.js";
import type { Run } from "../run.js";
import { budgetOf } from "./budget.js";
import { findCut } from "./shrink.js";
import { summarise, summaryBlock } from "./summary.js";

/** The part of the window that found tools and kept results may fill after a compaction. */
const RETAINED_SHARE = 0.25;

export interface SummaryPlan {
  readonly trigger: CompactionTrigger;
  /** How much to keep verbatim. If null, not even the latest tool round is kept. */
  readonly tailTokens: number | null;
  /** The most that a summary call may hold. */
  readonly limit: number;
  readonly instructions?: string;
  readonly isMinimal?: boolean;
}

/** Replaces the older messages with a summary. False if there are none; if it throws, nothing has changed. */
export async function compactBySummary(run: Run, plan: SummaryPlan): Promise<boolean> {
  const { history, scope, state } = run;
  const isRequest = (block: ContentBlock): boolean => history.markOf(block) === "request";
  const messages = ownMessages(run);
  // A message that `user-prompt-submit` has not vetted yet goes to no model, not even for a summary.
  const keepsLast = plan.tailTokens !== null || state.turn?.isSubmitted === false;
  const cut = findCut(
    messages,
    (plan.tailTokens ?? 0) / state.tokenScale,
    messages.length - (keepsLast ? 1 : 0),
  );
  const head = Object.freeze(mapBlocks(messages.slice(0, cut), unquoted));
  // With injected blocks gone, what has a mark is the request or an earlier summary.
  if (head.every(({ content }) => content.every(history.markOf))) return false;

  const { values } = await dispatch(run, "pre-compact", {
    conversationId: scope.conversationId,
    scope,
    trigger: plan.trigger,
    messages: head,
    instructions: plan.instructions ?? null,
    summary: null,
  });
  const { summary, count } = isBlank(values.summary ?? "")
    ? await summarise(run, head, values.instructions, plan.limit)
    : { summary: values.summary as string, count: cut };
  const request = head.slice(0, count).flatMap(({ content }) => content.filter(isRequest));
  const kept = request.length > 0 ? [createMessage("user", request)] : [];
  const block = summaryBlock(summary);
  history.mark(block, "summary");
  await commit(run, "summary", plan, [createMessage("user", [block]), ...kept, ...messages.slice(count)]);
  if (count < cut) run.limits.throwIfSpent(run);
  return true;
}

/** Rewrites blocks throughout the model history. False if that changes nothing. */
export async function compactBlocks(
  run: Run,
  step: CompactionStep,
  trigger: CompactionTrigger,
  rewrite: (block: ContentBlock) => ContentBlock,
): Promise<boolean> {
  const { history } = run;
  const messages = ownMessages(run);
  const rewritten = mapBlocks(messages, (block) => {
    const result = rewrite(block);
    if (history.markOf(block) === "request") history.mark(result, "request");
    return result;
  });
  if (isSameList(rewritten, messages)) return false;
  await commit(run, step, { trigger }, rewritten);
  return true;
}

/** Drops what hooks injected and asks them for as little as will do. False if they had added nothing. */
export async function compactInjections(run: Run, trigger: CompactionTrigger): Promise<boolean> {
  const messages = ownMessages(run);
  if (isSameList(messages, run.history.messages)) return false;
  await commit(run, "minimal_injection", { trigger, isMinimal: true }, messages);
  return true;
}

/** The model history without the blocks that hooks added. */
function ownMessages({ history }: Run): readonly Message[] {
  return repair(mapBlocks(history.messages, (block) => (history.markOf(block) === "injected" ? null : block)))
    .messages;
}

/** Adds found tools and kept results to the first message, as an injection that the next compaction renews. */
function withRetained(run: Run, messages: readonly Message[], tokens: number): readonly Message[] {
  const [first, ...rest] = messages;
  const blocks = restoredBlocks(run.state.retained, messages, run.catalog, tokens);
  if (!first || blocks.length === 0) return messages;
  for (const block of blocks) run.history.mark(block, "injected");
  return [createMessage(first.role, [...first.content, ...blocks]), ...rest];
}

/** Nothing is logged until `post-compact` has settled, so a cancelled or failed chain leaves all as it was. */
async function commit(
  run: Run,
  step: CompactionStep,
  { trigger, isMinimal }: Pick<SummaryPlan, "trigger" | "isMinimal">,
  own: readonly Message[],
): Promise<void> {
  const { scope, options, state, history } = run;
  const { used, limit } = budgetOf(run);
  const tokensBefore = Math.round(used);
  const messages = withRetained(run, own, isMinimal ? 0 : (limit * RETAINED_SHARE) / state.tokenScale);
  const { edits } = await dispatch(run, "post-compact", {
    conversationId: scope.conversationId,
    scope,
    trigger,
    requestId: scope.turnId,
    isNonInteractive: options.isNonInteractive,
    modelProfileKey: run.engine.profiles.resolve(options.modelProfile).key,
    injectionMode: isMinimal ? "minimal" : "full",
    history: Object.freeze(messages),
  });

  const { sent, turn, tokenScale, retained } = state;
  const at = Math.min(
    commonEnds(messages, history.messages).head,
    sent?.broken?.at ?? Number.POSITIVE_INFINITY,
  );
  const checkpoint = {
    history: messages,
    marks: placeMarks(messages, history.markOf),
    turn: turn && { ...turn },
    sent: sent && { ...sent, broken: { at, plugin: null, cause: "compaction" as const } },
    tokenScale,
    retained,
  };
  run.log({ type: "checkpoint", ...deepFreeze(checkpoint) });
  adoptEdits(run, "post-compact", "history", edits);
  run.log({ type: "compacted", trigger, step, tokensBefore, tokensAfter: Math.round(budgetOf(run).used) });
  await run.commit("compaction");
}
