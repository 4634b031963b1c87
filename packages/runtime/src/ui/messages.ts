import type {
  Approval,
  ContentBlock,
  StoredEvent,
  Suspension,
  ToolCall,
  ToolResultContent,
} from "@vellumai/plugin-api";
import { type TranscriptEntry, unwrapDeferredCall } from "../public.js";
import { messageForEndUser, type Visibility } from "./end-user.js";
import { attachmentParts, parseOutput, replyId, shownCall, sortWaiting } from "./parts.js";
import { REFUSAL, type UIMessage, type UIMessagePart, type UIToolPart } from "./protocol.js";

export interface UIMessagesOptions {
  /** The conversation's pending approvals, so that they can be answered after a reload. */
  approvals?: readonly Approval[];
  /** Its open suspensions, for the same reason. */
  suspensions?: readonly Suspension[];
  /** The conversation's stored events, for what a transcript lacks: refusals, declines, edits and postponements. */
  events?: readonly StoredEvent[];
  show?: Visibility;
}

/** A transcript as the initial `messages` of `useChat`. */
export function toUIMessages(
  transcript: readonly TranscriptEntry[],
  { approvals = [], suspensions = [], events = [], show }: UIMessagesOptions = {},
): UIMessage[] {
  const messages: UIMessage[] = [];
  const calls = new Map<string, UIToolPart>();
  const { refusals, amendments, postponed } = readOutcomes(events);
  const toParts = (block: ContentBlock, turnId: string | null): UIMessagePart[] => {
    if (block.type === "text") return [{ type: "text", text: block.text }];
    if (block.type === "thinking") return [{ type: "reasoning", text: block.thinking }];
    if (block.type === "tool_result") {
      const amendment = amendments.get(`${turnId} ${block.tool_use_id}`);
      Object.assign(calls.get(block.tool_use_id) ?? {}, amendment?.state ? {} : ending(block), amendment);
    }
    if (block.type !== "tool_use") return attachmentParts(block);
    // A postponed call's stored result is only a note to the model. The call is shown as waiting, or in the later turn.
    if (postponed.has(`${turnId} ${block.id}`)) return [];
    const part = toolPart(unwrapDeferredCall(block));
    calls.set(block.id, part);
    return [part];
  };

  const addStep = (turnId: string, parts: UIMessagePart[]): void => {
    const id = replyId(turnId);
    if (messages.at(-1)?.id !== id) messages.push({ id, role: "assistant", parts: [] });
    messages.at(-1)?.parts.push({ type: "step-start" }, ...parts);
  };

  for (const [index, { id, turnId, message, isHidden }] of transcript.entries()) {
    const parts = isHidden
      ? []
      : messageForEndUser(message, show).content.flatMap((block) => toParts(block, turnId));
    if (message.role === "assistant") addStep(turnId ?? id, parts);
    else if (parts.length > 0) messages.push({ id, role: "user", parts });
    const text = transcript[index + 1]?.turnId === turnId ? undefined : refusals.get(turnId);
    if (text) addStep(turnId ?? id, [{ type: "text", text, ...REFUSAL }]);
  }

  for (const reply of messages) {
    const isHere = ({ turnId }: { turnId: string }): boolean => reply.id === replyId(turnId);
    const [asked, suspended] = [approvals.filter(isHere), suspensions.filter(isHere)];
    if (asked.length + suspended.length > 0) reply.parts = withWaiting(reply.parts, asked, suspended);
  }
  return messages;
}

/** Refusals by turn, and what answers made of calls, by turn and call. */
interface Outcomes {
  readonly refusals: Map<string | null, string | undefined>;
  readonly amendments: Map<string, Partial<UIToolPart>>;
  readonly postponed: Set<string | undefined>;
}

function readOutcomes(events: readonly StoredEvent[]): Outcomes {
  const outcomes: Outcomes = { refusals: new Map(), amendments: new Map(), postponed: new Set() };
  const { refusals, amendments, postponed } = outcomes;
  const asked = new Map<string, string>();
  for (const event of events) {
    if (event.type === "turn_completed") refusals.set(event.turnId, event.refusal);
    const pending = "approval" in event ? event.approval : "suspension" in event ? event.suspension : null;
    if (pending?.subagentId === null) asked.set(pending.id, `${event.turnId} ${pending.call.id}`);
    if (event.type === "suspension_resolved" && event.outcome === "postponed")
      postponed.add(asked.get(event.suspensionId));
    if (event.type !== "approval_resolved") continue;
    const { approvalId: id, approve, input } = event;
    const key = asked.get(id);
    if (key && !approve) amendments.set(key, { state: "output-denied", approval: { id, approved: false } });
    else if (key && input) amendments.set(key, { input });
  }
  return outcomes;
}

/** The user's calls get a last step to themselves: `useChat` sends answers once that step is complete. */
function withWaiting(
  parts: readonly UIMessagePart[],
  approvals: readonly Approval[],
  suspensions: readonly Suspension[],
): UIMessagePart[] {
  const waiting = new Set([...approvals, ...suspensions].map((each) => shownCall(each).id));
  const { asked, clientCalls, others } = sortWaiting(approvals, suspensions);
  return [
    ...parts.filter(
      (part) => !("toolCallId" in part && part.state === "input-available" && waiting.has(part.toolCallId)),
    ),
    ...others.flatMap(([call, part]) => [toolPart(call), part]),
    { type: "step-start" },
    ...asked.map(approvalPart),
    ...clientCalls.map((call) => ({ ...toolPart(call), providerExecuted: false })),
  ];
}

function toolPart({ id, name, input }: ToolCall): UIToolPart {
  return { type: `tool-${name}`, toolCallId: id, input, state: "input-available", providerExecuted: true };
}

function approvalPart(approval: Approval): UIToolPart {
  return { ...toolPart(shownCall(approval)), state: "approval-requested", approval: { id: approval.id } };
}

function ending({ content, is_error }: ToolResultContent): Partial<UIToolPart> {
  return is_error
    ? { state: "output-error", errorText: content }
    : { state: "output-available", output: parseOutput(content) };
}
