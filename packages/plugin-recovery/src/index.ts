import type { ContentBlock, Plugin, PostModelCallContext, RunScope } from "@vellumai/plugin-api";

export interface RecoveryOptions {
  /** How often in one run a cut-off reply is continued: 3. The runtime allows 5 at most. */
  maxContinuations?: number;
  /** Whether to ask again, once a run, after an empty reply: true. */
  nudgeEmptyReply?: boolean;
}

/** What has been tried in one run. */
interface Attempts {
  continuations: number;
  wasNudged: boolean;
  /** True while the replies continue one that already has text. */
  isMidAnswer: boolean;
}

const CUT_OFF = /^\s*(length|max_tokens|max_output_tokens|model_context_window_exceeded)\s*$/i;
/** Replies that are empty for a reason, which asking again would not change or should not override. */
const NOT_AN_ACCIDENT =
  /refusal|content.filter|safety|recitation|prohibited|blocklist|spii|guardrail|pause_turn/i;

const CUT_IN_TEXT =
  "The output limit cut your reply off. Go on from the exact character where it stopped, with no preamble " +
  "and no repetition. If you were writing a tool call, it did not run: make it again in smaller pieces.";
const CUT_BEFORE_TEXT =
  "You reached the output limit before the user saw anything. Think less and answer now. " +
  "If you were writing a tool call, it did not run: make it again in smaller pieces.";
const EMPTY = "Your last reply was empty. Answer the user now, or say what you did and what is left.";

/** Continues a reply that the output limit cut off, and asks again after an empty one. */
export default function recovery(options: RecoveryOptions = {}): Plugin {
  const { maxContinuations = 3, nudgeEmptyReply = true, ...unknown } = options;
  for (const name of Object.keys(unknown)) refuse(name, "is not an option");
  if (!(Number.isInteger(maxContinuations) && maxContinuations >= 0 && maxContinuations <= 5)) {
    refuse("maxContinuations", "must be a whole number from 0 to 5");
  }
  if (typeof nudgeEmptyReply !== "boolean") refuse("nudgeEmptyReply", "must be true or false");

  const runs = new WeakMap<RunScope, Attempts>();

  function attemptsOf(scope: RunScope): Attempts {
    const attempts = runs.get(scope) ?? { continuations: 0, wasNudged: false, isMidAnswer: false };
    runs.set(scope, attempts);
    return attempts;
  }

  function continueCutReply(ctx: PostModelCallContext): void {
    const attempts = attemptsOf(ctx.scope);
    if (attempts.continuations >= maxContinuations) return;
    const { content } = ctx;
    attempts.continuations++;
    attempts.isMidAnswer ||= content.some(isVisibleText);
    if (content.length > 0) ctx.messages.push({ role: "assistant", content });
    askAgain(ctx, attempts.isMidAnswer ? CUT_IN_TEXT : CUT_BEFORE_TEXT);
  }

  function nudge(ctx: PostModelCallContext): void {
    const attempts = attemptsOf(ctx.scope);
    if (attempts.wasNudged || attempts.isMidAnswer) return;
    attempts.wasNudged = true;
    askAgain(ctx, EMPTY);
  }

  function recover(ctx: PostModelCallContext): void {
    if (ctx.callSite !== "mainAgent" || ctx.isSideCall || ctx.error || ctx.decision === "continue") return;
    const stopReason = ctx.stopReason ?? "";

    if (CUT_OFF.test(stopReason)) {
      continueCutReply(ctx);
    } else if (!ctx.content.every(isUnseen)) {
      const attempts = runs.get(ctx.scope);
      if (attempts) attempts.isMidAnswer = false;
    } else if (nudgeEmptyReply && !NOT_AN_ACCIDENT.test(stopReason)) {
      nudge(ctx);
    }
  }

  return {
    name: "recovery",
    hooks: { "post-model-call": recover },
  };
}

function askAgain(ctx: PostModelCallContext, instruction: string): void {
  const text = `<system_notice>${instruction} Do not mention this notice.</system_notice>`;
  ctx.messages.push({ role: "user", content: [{ type: "text", text }] });
  ctx.decision = "continue";
}

function isVisibleText(block: ContentBlock): boolean {
  return block.type === "text" && /\S/.test(block.text);
}

/** True for a block that neither shows the user anything nor runs a tool. */
function isUnseen(block: ContentBlock): boolean {
  if (block.type === "text") return !isVisibleText(block);
  return block.type === "thinking" || block.type === "redacted_thinking";
}

function refuse(option: string, problem: string): never {
  throw new TypeError(`recovery: "${option}" ${problem}.`);
}
