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

/** Shows a turn's activity on stderr, and hands its replies to `replies`. */
export class TurnView {
  #conversationId: string | undefined;
  #isThinking = false;

  constructor(private readonly replies: ReplyView) {}

  show(event: RuntimeEvent): void {
    this.#conversationId ??= event.conversationId;
    const isSubagent = event.conversationId !== this.#conversationId;
    if (event.type === "tool_call") this.#note(describeCall(event.call), "cyan");
    else if (event.type === "tool_output") this.replies.progress?.(event.toolUseId, event.text);
    else if (event.type === "tool_result") {
      this.#note(describeResult(event.result.content, event.outcome !== "success"));
    } else if (event.type === "compacted") {
      this.#note(`(compacted from about ${event.tokensBefore} to ${event.tokensAfter} tokens)`);
    } else if (event.type === "request_adapted") {
      this.#note(`(the request was changed to suit the server: ${event.changes.join(", ")})`, "yellow");
    } else if (
      event.type === "hook_failed" ||
      (event.type === "plugin_fault" && event.cause !== "process_ended")
    )
      this.#note(`  ${excerpt(event.message, 300)}`, "yellow");
    else if (event.type === "history_repaired") {
      this.#note(`(an edit by plugin ${event.plugin} was repaired: ${event.problems.join(", ")})`, "yellow");
    } else if (!isSubagent) this.#showReply(event);
  }

  #showReply(event: RuntimeEvent): void {
    if (event.type === "text_delta") this.replies.append(event.text);
    else if (event.type === "reply_discarded") this.replies.discard();
    else if (event.type === "thinking_delta" && !this.#isThinking && process.stdout.isTTY) {
      this.#isThinking = true;
      this.#note("(thinking)");
    } else if (event.type === "message" && event.message.role === "assistant") {
      const { content } = event.message;
      this.replies.settle(
        textOf(content),
        content.some(({ type }) => type === "tool_use"),
      );
      this.#isThinking = false;
    }
  }

  #note(text: string, style?: Style): void {
    this.replies.pause?.();
    note(text, style);
  }
}
