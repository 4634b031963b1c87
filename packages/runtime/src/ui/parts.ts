import type { Approval, ContentBlock, ToolCall } from "@vellumai/plugin-api";
import type { UIMessagePart } from "./protocol.js";

type Attachment = Extract<UIMessagePart, { type: "file" | `data-${string}` }>;

/** All of a turn's replies are one message, so the run after an approval goes on in the same one. */
export function replyId(turnId: string): string {
  return `${turnId}:reply`;
}

/** A subagent's call takes the approval's id, since its own may be in use in the parent. */
export function approvalCall({ id, call, subagentId }: Approval): ToolCall {
  return subagentId === null ? call : { ...call, id };
}

export function approverPart(approval: Approval): Extract<UIMessagePart, { type: `data-${string}` }> {
  const data = { toolCallId: approvalCall(approval).id, approver: approval.approver };
  return { type: "data-approver", id: approval.id, data };
}

/** These look the same in a stream and in a stored message. */
export function attachmentParts(block: ContentBlock): Attachment[] {
  if (block.type === "ui_surface") return [{ type: "data-surface", id: block.surfaceId, data: block }];
  if ((block.type !== "image" && block.type !== "file") || block.source.type !== "base64") return [];
  const { media_type: mediaType, data, filename } = block.source;
  return [
    { type: "file", mediaType, url: `data:${mediaType};base64,${data}`, ...(filename && { filename }) },
  ];
}

/** A tool's object was stored as JSON, and components expect the object. */
export function parseOutput(content: string): unknown {
  if (!/^[[{]/.test(content)) return content;
  try {
    const parsed: unknown = JSON.parse(content);
    // Text that would not survive the trip, such as a very long number, stays text.
    return JSON.stringify(parsed) === content ? parsed : content;
  } catch {
    return content;
  }
}
