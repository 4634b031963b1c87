import type { ContentBlock, Message, RuntimeEvent, ToolCall } from "@vellumai/plugin-api";
import { note, type Style, write } from "./output.js";
import { excerpt } from "./printable.js";

export function textOf(content: readonly ContentBlock[]): string {
  return content.map((block) => (block.type === "text" ? block.text : "")).join("");
}

export function describeCall({ name, input }: Pick<ToolCall, "name" | "input">): string {
  return `→ ${excerpt(`${name} ${JSON.stringify(input)}`, 120)}`;
}

export function describeResult(content: string, isError: boolean): string {
  return `  ${isError ? "✗" : "←"} ${excerpt(content, 110)}`;
}

/** Shows a turn's activity on stderr and, if it streams, its replies on stdout as they are written. */
export class TurnView {
  #conversationId: string | undefined;
  /** What has been written of the reply under way. */
  #streamed = "";
  #isMidLine = false;
  #isThinking = false;

  constructor(private readonly streams: boolean) {}

  show(event: RuntimeEvent): void {
    this.#conversationId ??= event.conversationId;
    const isSubagent = event.conversationId !== this.#conversationId;
    if (event.type === "tool_call") this.#note(describeCall(event.call), "cyan");
    else if (event.type === "tool_result") {
      this.#note(describeResult(event.result.content, event.outcome !== "success"));
    } else if (event.type === "compacted") {
      this.#note(`(compacted from about ${event.tokensBefore} to ${event.tokensAfter} tokens)`);
    } else if (event.type === "hook_failed") this.#note(`  ${excerpt(event.message, 300)}`, "yellow");
    else if (event.type === "history_repaired") {
      this.#note(`(an edit by plugin ${event.plugin} was repaired: ${event.problems.join(", ")})`, "yellow");
    } else if (!isSubagent) this.#showReply(event);
  }

  endLine(): void {
    if (this.#isMidLine) write("\n");
    this.#isMidLine = false;
  }

  #showReply(event: RuntimeEvent): void {
    if (event.type === "message" && event.message.role === "assistant") this.#settle(event.message);
    else if (!this.streams) return;
    else if (event.type === "text_delta") this.#write(event.text);
    else if (event.type === "thinking_delta" && !this.#isThinking) {
      this.#isThinking = true;
      this.#note("(thinking)");
    } else if (event.type === "reply_discarded") {
      if (this.#streamed !== "") this.#note("(the text above was discarded)");
      this.#streamed = "";
    }
  }

  #settle({ content }: Message): void {
    const text = textOf(content);
    if (!this.streams) {
      if (text.trim() && content.some((block) => block.type === "tool_use")) this.#note(text.trim());
    } else if (text.replace(/\s/g, "") !== this.#streamed.replace(/\s/g, "")) {
      if (this.#streamed !== "") this.#note("(a plugin replaced the text above)");
      this.#write(text);
    }
    this.#streamed = "";
    this.#isThinking = false;
  }

  #write(text: string): void {
    if (text === "") return;
    // A CRLF may lie across two deltas.
    write(text.replaceAll("\r", ""));
    this.#streamed += text;
    this.#isMidLine = !text.endsWith("\n");
  }

  #note(text: string, style?: Style): void {
    this.endLine();
    note(text, style);
  }
}
