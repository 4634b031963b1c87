import type { CompactionStep, CompactionTrigger, ContentBlock, Message } from "@vellumai/plugin-api";
import { dispatch } from "../../hooks/dispatch.js";
import { isBlank } from "../../log/blocks.js";
import { type Mark, placeMarks } from "../../log/lineage.js";
import { createMessage, factsOf, isSameList, mapBlocks } from "../../log/message.js";
import { deepFreeze } from "../../log/plain.js";
import { unquoted } from "../../log/quotes.js";
import { repair } from "../../log/repair.js";
import { commonEnds } from "../../log/seal.js";
import type { Run } from "../run.js";
import { budgetOf } from "./budget.js";
import { restoredBlocks } from "./retained.js";
import { summarise, summaryBlock } from "./summary.js";

/** The part of the window that found tools and kept results may fill after a compaction. */
const RETAINED_SHARE = 0.25;

export interface SummaryPlan {
  readonly trigger: CompactionTrigger;
  /** How much to keep verbatim. If null, not even the latest tool round is kept. */
  readonly tailTokens: number | null;
  /** The most that a summary call may hold. */
  readonly limit: number;
  readonly instructions?: string | null;
  readonly isMinimal?: boolean;
}

/** What a compaction makes of the model history. */
interface Compacted extends Pick<SummaryPlan, "trigger" | "isMinimal"> {
  readonly step: CompactionStep;
  readonly messages: readonly Message[];
  /** Of its new blocks. The state learns of them from the checkpoint. */
  readonly marks?: Iterable<readonly [ContentBlock, Mark]>;
}

/** Replaces the older messages with a summary. False if there are none; if it throws, nothing has changed. */
export async function compactBySummary(run: Run, plan: SummaryPlan): Promise<boolean> {
  const { history, state } = run;
  const isRequest = (block: ContentBlock): boolean => history.markOf(block) === "request";
  const messages = ownMessages(run);
  // A message that `user-prompt-submit` has not vetted yet goes to no model, not even for a summary.
  const keepsLast = plan.tailTokens !== null || state.turn?.isSubmitted === false;
  const latest = messages.length - (keepsLast ? 1 : 0);
  const cut = findCut(messages, (plan.tailTokens ?? 0) / state.tokenScale, latest);
  const head = Object.freeze(mapBlocks(messages.slice(0, cut), unquoted));
  // With injected blocks gone, what has a mark is the request or an earlier summary.
  if (head.every(({ content }) => content.every(history.markOf))) return false;

  const fields = { trigger: plan.trigger, messages: head, instructions: plan.instructions ?? null };
  const { values } = await dispatch(run, "pre-compact", { ...fields, summary: null });
  const { summary, count } = isBlank(values.summary ?? "")
    ? await summarise(run, head, { ...plan, instructions: values.instructions })
    : { summary: values.summary as string, count: cut };
  const request = head.slice(0, count).flatMap(({ content }) => content.filter(isRequest));
  const kept = request.length > 0 ? [createMessage("user", request)] : [];
  const block = summaryBlock(summary);
  const compacted = [createMessage("user", [block]), ...kept, ...messages.slice(count)];
  await commit(run, { ...plan, step: "summary", messages: compacted, marks: [[block, "summary"]] });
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
  const own = ownMessages(run);
  const marks = new Map<ContentBlock, Mark>();
  const messages = mapBlocks(own, (block) => {
    const result = rewrite(block);
    if (run.history.markOf(block) === "request") marks.set(result, "request");
    return result;
  });
  if (isSameList(messages, own)) return false;
  await commit(run, { step, trigger, messages, marks });
  return true;
}

/** Drops what hooks injected and asks them for as little as will do. False if they had added nothing. */
export async function compactInjections(run: Run, trigger: CompactionTrigger): Promise<boolean> {
  const messages = ownMessages(run);
  if (isSameList(messages, run.history.messages)) return false;
  await commit(run, { step: "minimal_injection", trigger, isMinimal: true, messages });
  return true;
}

/** The model history without the blocks that hooks added. */
function ownMessages({ history: { messages, markOf } }: Run): readonly Message[] {
  return repair(mapBlocks(messages, (block) => (markOf(block) === "injected" ? null : block))).messages;
}

/** Nothing is logged until `post-compact` has settled, so a cancelled or failed chain leaves all as it was. */
async function commit(run: Run, compacted: Compacted): Promise<void> {
  const { scope, options, state, history } = run;
  const { step, trigger, isMinimal } = compacted;
  const { used, limit } = budgetOf(run);
  const messages = [...compacted.messages];
  const marks = new Map(compacted.marks);
  // Found tools and kept results join the first message, as an injection that the next compaction renews.
  const [first] = messages;
  const restored = restoredBlocks(run, messages, isMinimal ? 0 : (limit * RETAINED_SHARE) / state.tokenScale);
  if (first && restored.length > 0) messages[0] = createMessage(first.role, [...first.content, ...restored]);
  for (const block of restored) marks.set(block, "injected");
  const { edits } = await dispatch(run, "post-compact", {
    trigger,
    requestId: scope.turnId,
    isNonInteractive: options.isNonInteractive,
    modelProfileKey: run.engine.profiles.resolve(options.modelProfile).key,
    injectionMode: isMinimal ? "minimal" : "full",
    history: Object.freeze(messages),
  });

  const { sent, turn, tokenScale, retained } = state;
  const at = Math.min(commonEnds(messages, history.messages).head, sent?.broken?.at ?? Infinity);
  const checkpoint = {
    history: messages,
    marks: placeMarks(messages, (block) => marks.get(block) ?? history.markOf(block)),
    turn: turn && { ...turn },
    sent: sent && { ...sent, broken: { at, plugin: null, cause: "compaction" as const } },
  };
  run.log({ type: "checkpoint", ...deepFreeze({ ...checkpoint, tokenScale, retained }) });
  run.adopt("post-compact", "history", edits);
  const tokensAfter = Math.round(budgetOf(run).used);
  run.log({ type: "compacted", trigger, step, tokensBefore: Math.round(used), tokensAfter });
  await run.commit("compaction");
}

/**
 * Where the verbatim tail starts: as early as `tokens` allows, but at `latest` or before, and never
 * between a call and its result.
 */
function findCut(messages: readonly Message[], tokens: number, latest: number): number {
  let cut = messages.length;
  let size = 0;
  for (let index = messages.length - 1; index >= 0; index--) {
    const facts = factsOf(messages[index] as Message);
    size += facts.tokens;
    if (size > tokens && cut <= latest) break;
    if (facts.resultIds.length === 0) cut = index;
  }
  return cut;
}
