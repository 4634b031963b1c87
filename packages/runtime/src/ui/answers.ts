import type { Approval, Json, Suspension } from "@vellumai/plugin-api";
import { AgentError, type RuntimeMethods, type Turn } from "../public.js";
import type { ChatMessage, ChatRequestOptions } from "./chat-request.js";
import { outputChunk, replyId, shownCall } from "./parts.js";
import type { UIMessageChunk } from "./protocol.js";
import { afterEvents, type ChatTurn } from "./stream.js";

/** Gives the runtime the approvals and tool outputs in a reply, for the calls that wait for this user. */
export async function sendAnswers(
  runtime: RuntimeMethods,
  { id: messageId, parts }: ChatMessage,
  { conversationId, userId = null, signal }: ChatRequestOptions,
): Promise<ChatTurn> {
  const isUsers = (call: Approval | Suspension): boolean => call.userId === userId;
  const common = { by: userId ?? undefined, signal };
  const turns: Turn[] = [];
  const declinedIds: string[] = [];
  // A part that has the id of an approval or suspension never gets a tool result, so these chunks finish it.
  const opening: UIMessageChunk[] = [];

  for (const approval of (await runtime.approvals.list({ conversationId })).filter(isUsers)) {
    const { id, call, approver, subagentId } = approval;
    const part = parts.find((each) => each.approval?.id === id);
    const { approved: approve, reason } = part?.approval ?? {};
    if (approver !== null || approve === undefined) continue;
    await turns.at(-1)?.result;
    turns.push(runtime.approvals.resolve(id, { ...common, approve, message: reason ?? undefined }));
    if (!approve && subagentId === null) declinedIds.push(call.id);
    if (part?.toolCallId !== id) continue;
    opening.push(approve ? outputChunk(id, "Approved.") : { type: "tool-output-denied", toolCallId: id });
  }

  const outputs = parts.filter(
    ({ state, providerExecuted }) => state?.startsWith("output-") && !providerExecuted,
  );
  for (const suspension of (await runtime.suspensions.list({ conversationId })).filter(isUsers)) {
    const part = outputs.find(({ toolCallId }) => toolCallId === shownCall(suspension).id);
    if (!part || !suspension.isClient || messageId !== replyId(suspension.turnId)) continue;
    const { state, output = null, errorText } = part;
    const answer = state === "output-available" ? { result: output as Json } : { error: errorText ?? "" };
    await turns.at(-1)?.result;
    turns.push(runtime.suspensions.resolve(suspension.id, { ...common, ...answer }));
    if (suspension.subagentId !== null) opening.push(outputChunk(suspension.id, output));
  }

  const last = turns.pop();
  if (!last) {
    const isOutput = outputs.length > 0 && !parts.some(({ state }) => state === "approval-responded");
    const message = "The chat request answers no approval or call that waits for this user.";
    throw new AgentError(isOutput ? "suspension_not_found" : "approval_not_found", message);
  }
  const callIds = parts.flatMap((part) => part.toolCallId ?? []);
  const askedIds = parts.flatMap(
    (part) => (part.providerExecuted === false ? part.toolCallId : part.approval?.id) ?? [],
  );
  return { ...afterEvents(turns, last), continuation: { opening, declinedIds, callIds, askedIds } };
}
