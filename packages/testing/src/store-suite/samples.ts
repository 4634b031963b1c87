import type { Approval, TurnFeedEntry } from "@vellumai/plugin-api";
import type {
  Answer,
  CancelItem,
  LogRecord,
  NewConversation,
  NewFeedEntry,
  SendItem,
} from "@vellumai/runtime";

export const YES: Answer = { approve: true, by: "reviewer", remember: false, message: null };

/** Strings that databases are apt to cut, refuse or confuse, in the order of their code points. */
export const AWKWARD = [
  "\0",
  "\0a",
  "\x01",
  "\x010",
  "%",
  "'; --",
  "A",
  "a",
  "a ",
  "é",
  "\ud7ff",
  "\ud800",
  "\udc00",
  "\ufffd",
  "😀",
];

export function conversation(id: string, fields: Partial<NewConversation> = {}): NewConversation {
  return { id, incarnation: crypto.randomUUID(), userId: null, metadata: {}, parentId: null, ...fields };
}

export function entry(seq: number, fields: object = {}): LogRecord {
  return { seq, type: "message", turnId: "t1", ...fields };
}

export function message(turnId: string, text = "Hello"): SendItem {
  return {
    kind: "send",
    id: `send-${turnId}`,
    turnId,
    content: [{ type: "text", text }],
    options: {
      context: {},
      callSite: "mainAgent",
      modelProfile: null,
      settings: {},
      trustClass: "guardian",
      isNonInteractive: false,
      isHiddenPrompt: false,
      supportsDynamicUi: true,
      messageKind: null,
      whenBusy: "handoff",
      whenPending: "decline",
      outputSchema: null,
      toolNames: null,
    },
  };
}

export function cancellation(turnId: string): CancelItem {
  return { kind: "cancel", id: `cancel-${turnId}`, turnId };
}

export function approval(id: string, conversationId: string, fields: Partial<Approval> = {}): Approval {
  return {
    id,
    conversationId,
    turnId: "t1",
    userId: null,
    subagentId: null,
    call: { id: "call", name: "send_email", input: { to: "a@example.com" } },
    reason: "It sends mail.",
    scope: null,
    approver: null,
    rejections: [],
    requestedAt: 1,
    ...fields,
  };
}

export function finishedTurn(
  conversationId: string,
  turnId: string,
  userId: string | null = null,
): NewFeedEntry {
  return {
    type: "turn",
    at: 1,
    conversationId,
    turnId,
    userId,
    metadata: {},
    isHidden: false,
    callSite: "mainAgent",
    userText: "Hello",
    assistantText: "Hi",
    model: "model",
    profile: "main",
    exitReason: "no_tool_calls",
  };
}

/** Each entry as its turn's id, or as its type and conversation. */
export function outline(entries: readonly TurnFeedEntry[]): string[] {
  return entries.map((fact) => {
    if (fact.type === "turn") return fact.turnId;
    return "conversationId" in fact ? `${fact.type} ${fact.conversationId}` : fact.type;
  });
}

export function idsOf(items: readonly { id: string }[]): string[] {
  return items.map(({ id }) => id);
}
