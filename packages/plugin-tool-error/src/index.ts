import type { Plugin, PostToolUseContext } from "@vellumai/plugin-api";
import { readStreak, type Streak } from "./streak.js";

export interface ToolErrorOptions {
  /** The failures in a row at which the model is told to stop: 3. */
  maxFailures?: number;
}

const FIX = "Read the error, correct its cause and try again, or take another approach.";
const CHANGE =
  "This exact call has failed before, so do not repeat it. Change the arguments or the approach.";
const CHECK = "It may have taken effect all the same. Find out whether it did before you call it again.";
const STOP = "Stop calling it. Take another approach, or tell the user what failed and why.";

/** Tells the model what to do after a tool fails, and when to give up. */
export default function toolError(options: ToolErrorOptions = {}): Plugin {
  const { maxFailures = 3, ...unknown } = options;
  for (const name of Object.keys(unknown)) throw new TypeError(`tool-error: "${name}" is not an option.`);
  if (!(Number.isInteger(maxFailures) && maxFailures >= 1)) {
    throw new TypeError('tool-error: "maxFailures" must be a whole number of at least 1.');
  }

  function advise({ failures, isRepeat }: Streak, errorText: string): string {
    const isUncertain = /may have run/i.test(errorText);
    if (failures >= maxFailures) return isUncertain ? `${STOP} The last call may have taken effect.` : STOP;
    if (isUncertain) return CHECK;
    return isRepeat ? CHANGE : FIX;
  }

  function coach(ctx: PostToolUseContext): void {
    // A call that was refused is `not_executed`: a retry would only ask again for what was denied.
    if (ctx.outcome !== "error" || !ctx.toolResponse.is_error) return;

    const streak = readStreak(ctx.messages, ctx.call);
    const times = streak.failures > 1 ? ` ${streak.failures} times in a row` : "";
    const advice = advise(streak, ctx.toolResponse.content);
    const notice = `<system_notice>The tool ${ctx.call.name} failed${times}. ${advice}</system_notice>`;
    ctx.additionalContext = ctx.additionalContext ? `${ctx.additionalContext}\n${notice}` : notice;
  }

  return { name: "tool-error", hooks: { "post-tool-use": coach } };
}
