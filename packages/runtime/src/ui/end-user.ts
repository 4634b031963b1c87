import type {
  ContentBlock,
  ErrorData,
  Message,
  RunEndEvent,
  RuntimeEvent,
  Suspension,
  ToolResultContent,
} from "@vellumai/plugin-api";
import type { ErrorCode } from "../public.js";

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

const ANSWERED = "That was already answered or withdrawn, so nothing was done.";
const TOO_LATE = "The time to answer that is over, so nothing was done.";
const TOO_LONG = "This took more work than one reply is allowed.";

/** For the errors that say more to a person than "try again". */
const PLAIN_WORDS: Partial<Record<string, string>> = {
  aborted_by_hook: "That could not be allowed.",
  approval_already_answered: ANSWERED,
  approval_expired: TOO_LATE,
  approval_not_found: ANSWERED,
  context_too_large: "This conversation is too long to go on. Please start a new one.",
  conversation_changed: "The conversation has changed since this page showed it, so nothing was replaced.",
  conversation_forbidden: "You have no such conversation.",
  cost_limit_reached: TOO_LONG,
  idempotency_conflict: "Another message was already sent under that id.",
  inbox_full: "Too many messages are waiting for a reply.",
  invalid_input: "That message cannot be sent as it is.",
  runtime_closed: "The server is restarting.",
  step_limit_reached: TOO_LONG,
  suspension_already_resolved: ANSWERED,
  suspension_expired: TOO_LATE,
  suspension_not_found: ANSWERED,
} satisfies Partial<Record<ErrorCode, string>>;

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
    case "suspension_resolved":
    case "rewound":
    case "agent_loop_exit":
      return event;
    case "suspension_requested":
      return { ...event, suspension: suspensionForEndUser(event.suspension) };
    case "turn_completed":
      return endForEndUser(event);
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
      return { ...endForEndUser(event), error: errorForEndUser(event.error, show) };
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
  if (show.errorDetails || code === "refused") return { code, message };
  return { code, message: PLAIN_WORDS[code] ?? "Something went wrong." };
}

/** Its `data` is for whoever resolves it. */
export function suspensionForEndUser(suspension: Suspension): Suspension {
  return suspension.resolver === "user" ? suspension : { ...suspension, data: null };
}

/** What a turn cost is the embedder's business. */
function endForEndUser<End extends RunEndEvent>(end: End): End {
  const { costUsd: _, ...usage } = end.usage;
  return {
    ...end,
    usage,
    ...(end.suspensions && { suspensions: end.suspensions.map(suspensionForEndUser) }),
  };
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
