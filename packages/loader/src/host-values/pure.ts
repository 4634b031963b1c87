/** The constants and pure functions that Vellum Assistant's plugins import from the API package. */
import type { Message } from "@vellumai/plugin-api";

export const HOOKS = Object.freeze({
  INIT: "init",
  SHUTDOWN: "shutdown",
  USER_PROMPT_SUBMIT: "user-prompt-submit",
  PRE_MODEL_CALL: "pre-model-call",
  POST_MODEL_CALL: "post-model-call",
  POST_TOOL_USE: "post-tool-use",
  POST_COMPACT: "post-compact",
  STOP: "stop",
  CONVERSATION_DELETED: "conversation-deleted",
  CONVERSATIONS_CLEARED: "conversations-cleared",
});

export const RiskLevel = Object.freeze({ Low: "low", Medium: "medium", High: "high" });

export const REFUSAL_FALLBACK_TEXT = "Sorry, I can't answer that. Please try asking in another way.";

export const INTERNAL_NUDGE_OUTPUT_SUPPRESSION = " The user cannot see this notice, so do not refer to it.";

export function isMaxTokensStopReason(stopReason: string | null | undefined): boolean {
  return ["length", "max_tokens", "max_output_tokens"].includes(stopReason?.trim().toLowerCase() ?? "");
}

export function isToolResultMessage({ role, content }: Message): boolean {
  const areResults = content.every(({ type }) => type === "tool_result" || type === "web_search_tool_result");
  return role === "user" && content.length > 0 && areResults;
}

export function lastToolResultUserMessageIndex(messages: readonly Message[]): number {
  return messages.findLastIndex((message) => message.role === "user" && answersCall(message));
}

/** Drops each reply that is the fallback text, and all that led to it from its prompt on. */
export function quarantineRefusedExchanges(history: readonly Message[]): {
  messages: Message[];
  droppedExchanges: number;
} {
  const messages: Message[] = [];
  let droppedExchanges = 0;
  for (const message of history) {
    if (isRefusal(message)) {
      const prompt = messages.findLastIndex((earlier) => earlier.role === "user" && !answersCall(earlier));
      messages.length = Math.max(prompt, 0);
      droppedExchanges++;
    } else {
      messages.push(message);
    }
  }
  return { messages, droppedExchanges };
}

function answersCall({ content }: Message): boolean {
  return content.some(({ type }) => type === "tool_result");
}

function isRefusal({ role, content }: Message): boolean {
  return (
    role === "assistant" &&
    content.some((block) => block.type === "text" && block.text === REFUSAL_FALLBACK_TEXT)
  );
}
