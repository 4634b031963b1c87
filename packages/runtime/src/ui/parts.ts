import type { Approval, ContentBlock, Suspension, ToolCall } from "@vellumai/plugin-api";
import { suspensionForEndUser } from "./end-user.js";
import type { UIMessageChunk, UIMessagePart } from "./protocol.js";

type DataPart = Extract<UIMessagePart, { type: `data-${string}` }>;
type Attachment = DataPart | Extract<UIMessagePart, { type: "file" }>;

/** All of a turn's replies are one message, so the run after an approval goes on in the same one. */
export function replyId(turnId: string): string {
  return `${turnId}:reply`;
}

/** A subagent's call takes the id of its approval or suspension, since its own may be in use in the parent. */
export function shownCall({ id, call, subagentId }: Approval | Suspension): ToolCall {
  return subagentId === null ? call : { ...call, id };
}

/** A turn's waiting calls, by what the page is to do: ask the user, run the tool, or show a part beside the call. */
export function sortWaiting(
  approvals: readonly Approval[],
  suspensions: readonly Suspension[],
): { asked: Approval[]; clientCalls: ToolCall[]; others: [ToolCall, DataPart][] } {
  const other = (type: DataPart["type"], each: Approval | Suspension, data: object): [ToolCall, DataPart] => {
    const call = shownCall(each);
    return [call, { type, id: each.id, data: { toolCallId: call.id, ...data } }];
  };
  return {
    asked: approvals.filter(({ approver }) => approver === null),
    clientCalls: suspensions.filter(({ isClient }) => isClient).map(shownCall),
    others: [
      ...approvals.flatMap((each) =>
        each.approver ? [other("data-approver", each, { approver: each.approver })] : [],
      ),
      ...suspensions.flatMap((each) => {
        const { resolver, data, isClient } = suspensionForEndUser(each);
        return isClient ? [] : [other("data-suspension", each, { resolver, data })];
      }),
    ],
  };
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

export function outputChunk(toolCallId: string, output: unknown): UIMessageChunk {
  return { type: "tool-output-available", toolCallId, output, providerExecuted: true };
}
