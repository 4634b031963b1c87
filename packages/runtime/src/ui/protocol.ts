/** The part of the AI SDK's UI message protocol that we speak. Each type fits the SDK's own. */

export type FinishReason = "stop" | "length" | "content-filter" | "tool-calls" | "error" | "other";

/** Ends a part that was not kept, for a client that cannot drop it. */
export const DISCARDED = { providerMetadata: { vellum: { discarded: true } } } as const;

/** Ends the text in which a plugin said no. */
export const REFUSAL = { providerMetadata: { vellum: { refusal: true } } } as const;

type Mark = Partial<typeof DISCARDED | typeof REFUSAL>;

/** What `message.metadata` has in the browser. */
export interface UIMessageMetadata {
  conversationId?: string;
  turnId?: string;
  exitReason?: string;
  /** True until the stream has ended. If it stays so, the connection was lost. */
  isRunning?: boolean;
}

/** `providerExecuted` is false only while a call waits for the client to run it. */
export interface ToolChunk {
  toolCallId: string;
  providerExecuted: boolean;
}

export type UIMessageChunk =
  | { type: "start"; messageId: string; messageMetadata: UIMessageMetadata }
  | { type: "finish"; finishReason: FinishReason; messageMetadata: UIMessageMetadata }
  | { type: "message-metadata"; messageMetadata: UIMessageMetadata }
  | { type: "start-step" }
  | { type: "finish-step" }
  | { type: "abort" }
  | { type: "error"; errorText: string }
  | { type: "text-start" | "reasoning-start"; id: string }
  | { type: "text-delta" | "reasoning-delta"; id: string; delta: string }
  | (Mark & { type: "text-end" | "reasoning-end"; id: string })
  | { type: "file"; url: string; mediaType: string }
  | (ToolChunk & { type: "tool-input-start"; toolName: string })
  | { type: "tool-input-delta"; toolCallId: string; inputTextDelta: string }
  | (ToolChunk & { type: "tool-input-available"; toolName: string; input: unknown })
  | (ToolChunk & { type: "tool-output-available"; output: unknown; preliminary?: true })
  | (ToolChunk & Mark & { type: "tool-output-error"; errorText: string })
  | { type: "tool-output-denied"; toolCallId: string }
  | { type: "tool-approval-request"; toolCallId: string; approvalId: string }
  | { type: `data-${string}`; id?: string; data: unknown; transient?: boolean };

/** With the one chunk that version 6 of the client refuses. */
export type UIMessageChunk7 = UIMessageChunk | { type: "reset-step" };

export type UIToolPart = ToolChunk & { type: `tool-${string}`; input: unknown } & (
    | { state: "input-available" }
    | { state: "approval-requested"; approval: { id: string } }
    | { state: "output-available"; output: unknown }
    | { state: "output-error"; errorText: string }
    | { state: "output-denied"; approval: { id: string; approved: false } }
  );

export type UIMessagePart =
  | { type: "step-start" }
  | ({ type: "text"; text: string } & Partial<typeof REFUSAL>)
  | { type: "reasoning"; text: string }
  | { type: "file"; url: string; mediaType: string; filename?: string }
  | { type: `data-${string}`; id?: string; data: unknown }
  | UIToolPart;

export interface UIMessage {
  id: string;
  role: "user" | "assistant";
  parts: UIMessagePart[];
}
