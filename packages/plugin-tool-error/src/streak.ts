import { isDeepStrictEqual } from "node:util";
import type { Message, ToolCall, ToolResultContent } from "@vellumai/plugin-api";

export interface Streak {
  /** Replies in a row, this one included, in which the tool only failed. Parallel calls count once. */
  failures: number;
  /** True if one of the earlier failures had the same arguments. */
  isRepeat: boolean;
}

/** Reads back to the tool's last success. Calls that were not run neither count nor end the streak. */
export function readStreak(messages: readonly Message[], failed: ToolCall): Streak {
  // The history holds calls as the model wrote them, before any gate's rewrite.
  const { name, input } = callsIn(messages.at(-1)).find(({ id }) => id === failed.id) ?? failed;
  const streak = { failures: 1, isRepeat: false };

  for (let index = messages.length - 2; index > 0; index--) {
    const ran = callsIn(messages[index - 1]).flatMap((call) => {
      const result = call.name === name ? resultOf(call, messages[index]) : undefined;
      return result && !wasNotRun(result) ? [{ call, result }] : [];
    });
    if (ran.some(({ result }) => !result.is_error)) break;
    if (ran.length > 0) streak.failures++;
    streak.isRepeat ||= ran.some(({ call }) => isDeepStrictEqual(call.input, input));
  }
  return streak;
}

function callsIn(message: Message | undefined): ToolCall[] {
  return message?.content.filter((block) => block.type === "tool_use").map(meant) ?? [];
}

/** Every deferred tool is called through one name, and each has a streak of its own. */
function meant(call: ToolCall): ToolCall {
  return call.name === "call_deferred_tool" ? { ...call, name: String(call.input.name) } : call;
}

function resultOf({ id }: ToolCall, message: Message | undefined): ToolResultContent | undefined {
  return message?.content.find(
    (block): block is ToolResultContent => block.type === "tool_result" && block.tool_use_id === id,
  );
}

function wasNotRun(result: ToolResultContent): boolean {
  return result.is_error === true && result.content.startsWith("Not run:");
}
