import type {
  ContentBlock,
  ErrorData,
  Message,
  RuntimeEvent,
  ToolResultContent,
  Usage,
} from "@vellumai/plugin-api";

/** What end users see besides replies, tool calls and approvals. */
export interface Visibility {
  /** The model's reasoning, which can quote the system prompt. False by default. */
  reasoning?: boolean;
  /** What successful tools returned. True by default. */
  toolResults?: boolean;
  /** The text of run and tool errors, which is written for you and the model. False by default. */
  errorDetails?: boolean;
  /** What hooks broadcast. False by default. */
  broadcasts?: boolean;
  /** What running tools and subagents report, which only `tool-output` hooks have seen. False by default. */
  progress?: boolean;
}

/** The event as an end user may see it, or null. Types that are not named here stay private. */
export function eventForEndUser(event: RuntimeEvent, show: Visibility = {}): RuntimeEvent | null {
  switch (event.type) {
    case "turn_started":
    case "text_delta":
    case "tool_input_delta":
    case "reply_discarded":
    case "tool_call":
    case "approval_requested":
    case "approval_resolved":
    case "rewound":
    case "agent_loop_exit":
      return event;
    case "turn_completed":
      return { ...event, usage: usageForEndUser(event.usage) };
    case "thinking_delta":
      return show.reasoning ? event : null;
    case "tool_output":
      return show.progress ? event : null;
    case "hook_event":
      return show.broadcasts ? event : null;
    case "message":
      return event.isHidden ? null : { ...event, message: messageForEndUser(event.message, show) };
    case "tool_result": {
      const { plugin: _, ...rest } = event;
      return { ...rest, result: resultForEndUser(event.result, show) };
    }
    case "turn_failed":
      return { ...event, usage: usageForEndUser(event.usage), error: errorForEndUser(event.error, show) };
    default:
      return null;
  }
}

/** The message without vendor data, signatures and whatever `show` leaves out. */
export function messageForEndUser({ role, content }: Message, show: Visibility = {}): Message {
  return { role, content: content.flatMap((block) => blockForEndUser(block, show)) };
}

/** Keeps the code, so that a client can still choose its own words. A refusal is written for the user. */
export function errorForEndUser({ code, message }: ErrorData, show: Visibility = {}): ErrorData {
  return {
    code,
    message: show.errorDetails || code === "refused" ? message : `The request failed (${code}).`,
  };
}

/** What a turn cost is the embedder's business. */
function usageForEndUser({ costUsd: _, ...tokens }: Usage): Usage {
  return tokens;
}

function blockForEndUser({ providerMetadata: _, ...block }: ContentBlock, show: Visibility): ContentBlock[] {
  switch (block.type) {
    case "text":
    case "image":
    case "file":
    case "tool_use":
    case "ui_surface":
      return [block];
    case "thinking":
      return show.reasoning ? [{ ...block, signature: "" }] : [];
    case "tool_result":
      return [resultForEndUser(block, show)];
    default:
      return [];
  }
}

function resultForEndUser(result: ToolResultContent, show: Visibility): ToolResultContent {
  const { type, tool_use_id, content, is_error, contentBlocks } = result;
  const bare = { type, tool_use_id, ...(is_error && { is_error }) };
  if (is_error && !show.errorDetails) return { ...bare, content: "The tool call did not succeed." };
  if (!is_error && show.toolResults === false) return { ...bare, content: "" };
  const blocks = contentBlocks?.flatMap((block) => blockForEndUser(block, show));
  return { ...bare, content, ...(blocks && { contentBlocks: blocks }) };
}
