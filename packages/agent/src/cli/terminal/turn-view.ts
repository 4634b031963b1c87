import type { ContentBlock, RuntimeEvent, Suspension, ToolCall, Usage } from "@vellumai/plugin-api";
import { note, type Style } from "./output.js";
import { excerpt, revealed } from "./printable.js";
import type { ReplyView } from "./reply-view.js";

export function textOf(content: readonly ContentBlock[]): string {
  return content.map((block) => (block.type === "text" ? block.text : "")).join("");
}

export function describeCall({ name, input }: Pick<ToolCall, "name" | "input">): string {
  return `→ ${excerpt(`${name} ${JSON.stringify(input)}`, 120)}`;
}

/** All of its data is shown, since that may be an address to open. */
export function describeSuspension({ call, data }: Suspension): string {
  return `${describeCall(call)} waits for a result${data === null ? "" : `: ${revealed(JSON.stringify(data))}`}`;
}

export function describeResult(content: string, isError: boolean): string {
  return `  ${isError ? "✗" : "←"} ${excerpt(content, 110)}`;
}

/** Null if the vendor reported nothing. */
export function describeUsage({ inputTokens, outputTokens, costUsd }: Usage): string | null {
  if (inputTokens + outputTokens === 0) return null;
  const count = (tokens: number): string => String(tokens).replace(/\B(?=(\d{3})+$)/g, ",");
  const dollars = (cost: number): string => `$${cost >= 0.1 ? cost.toFixed(2) : cost.toPrecision(2)}`;
  const cost = costUsd === undefined ? "cost unknown" : dollars(costUsd);
  return `(${count(inputTokens)} tokens in, ${count(outputTokens)} out, ${cost})`;
}

/** Gives a function that shows a turn's activity on stderr, and hands its replies to `replies`. */
export function turnView(replies: ReplyView): (event: RuntimeEvent) => void {
  let conversationId: string | undefined;
  let isThinking = false;

  function remark(text: string, style?: Style): void {
    replies.pause?.();
    note(text, style);
  }

  function showReply(event: RuntimeEvent): void {
    if (event.type === "text_delta") replies.append(event.text);
    else if (event.type === "reply_discarded") replies.discard();
    else if (event.type === "thinking_delta" && !isThinking && process.stdout.isTTY) {
      isThinking = true;
      remark("(thinking)");
    } else if (event.type === "message" && event.message.role === "assistant") {
      const { content } = event.message;
      const callsTools = content.some(({ type }) => type === "tool_use");
      replies.settle(textOf(content), callsTools);
      isThinking = false;
    }
  }

  return (event) => {
    conversationId ??= event.conversationId;
    const [text, style] = activityOf(event);
    if (text) remark(text, style);
    else if (event.type === "tool_output") replies.progress?.(event.toolUseId, event.text);
    // A subagent's replies are not shown.
    else if (event.conversationId === conversationId) showReply(event);
  };
}

function activityOf(event: RuntimeEvent): [text?: string, style?: Style] {
  switch (event.type) {
    case "tool_call":
      return [describeCall(event.call), "cyan"];
    case "tool_result":
      return [describeResult(event.result.content, event.outcome !== "success")];
    case "compacted":
      return [`(compacted from about ${event.tokensBefore} to ${event.tokensAfter} tokens)`];
    case "request_adapted":
      return [`(the request was changed to suit the server: ${event.changes.join(", ")})`, "yellow"];
    case "history_repaired":
      return [`(an edit by plugin ${event.plugin} was repaired: ${event.problems.join(", ")})`, "yellow"];
    case "hook_failed":
    case "plugin_fault":
      return event.cause === "process_ended" ? [] : [`  ${excerpt(event.message, 300)}`, "yellow"];
    default:
      return [];
  }
}
