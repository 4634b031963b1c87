import type { Approval, ContentBlock, ToolCall, ToolResultContent } from "@vellumai/plugin-api";
import type { TranscriptEntry } from "../api/runtime.js";
import { meantCall } from "../history/deferred-call.js";
import { messageForEndUser, type Visibility } from "./end-user.js";
import { approverPart, attachmentOf, callOf, outputOf, replyIdOf } from "./parts.js";
import type { UIMessage, UIMessagePart, UIToolPart } from "./protocol.js";

export interface UIMessagesOptions {
  /** The conversation's pending approvals, so that they can be answered after a reload. */
  approvals?: readonly Approval[];
  show?: Visibility;
}

/** A transcript as the initial `messages` of `useChat`. */
export function toUIMessages(
  transcript: readonly TranscriptEntry[],
  { approvals = [], show }: UIMessagesOptions = {},
): UIMessage[] {
  const messages: UIMessage[] = [];
  const calls = new Map<string, UIToolPart>();
  const toParts = (block: ContentBlock): UIMessagePart[] => {
    if (block.type === "text") return [{ type: "text", text: block.text }];
    if (block.type === "thinking") return [{ type: "reasoning", text: block.thinking }];
    if (block.type === "tool_result") Object.assign(calls.get(block.tool_use_id) ?? {}, ending(block));
    if (block.type !== "tool_use") return attachmentOf(block);
    const part = toolPart(meantCall(block));
    calls.set(block.id, part);
    return [part];
  };

  for (const { id, turnId, message, isHidden } of transcript) {
    if (isHidden) continue;
    const parts = messageForEndUser(message, show).content.flatMap(toParts);
    if (message.role === "user") {
      if (parts.length > 0) messages.push({ id, role: "user", parts });
      continue;
    }
    const replyId = replyIdOf(turnId ?? id);
    if (messages.at(-1)?.id !== replyId) messages.push({ id: replyId, role: "assistant", parts: [] });
    messages.at(-1)?.parts.push({ type: "step-start" }, ...parts);
  }

  const reply = messages.find(({ id }) => approvals[0] && id === replyIdOf(approvals[0].turnId));
  if (reply) reply.parts = withApprovals(reply.parts, approvals);
  return messages;
}

/** The user's approvals get a last step to themselves: `useChat` sends answers once that step is complete. */
function withApprovals(parts: readonly UIMessagePart[], approvals: readonly Approval[]): UIMessagePart[] {
  const waiting = new Set(approvals.map((approval) => callOf(approval).id));
  const others = approvals.filter(({ approver }) => approver !== null);
  const asked = approvals.filter(({ approver }) => approver === null);
  return [
    ...parts.filter(
      (part) => !("toolCallId" in part && part.state === "input-available" && waiting.has(part.toolCallId)),
    ),
    ...others.flatMap((approval) => [toolPart(callOf(approval)), approverPart(approval)]),
    { type: "step-start" },
    ...asked.map(
      (approval): UIToolPart => ({
        ...toolPart(callOf(approval)),
        state: "approval-requested",
        approval: { id: approval.id },
      }),
    ),
  ];
}

function toolPart({ id, name, input }: ToolCall): UIToolPart {
  return { type: `tool-${name}`, toolCallId: id, input, state: "input-available", providerExecuted: true };
}

function ending({ content, is_error }: ToolResultContent): Partial<UIToolPart> {
  return is_error
    ? { state: "output-error", errorText: content }
    : { state: "output-available", output: outputOf(content) };
}
