import type { UIMessage } from "@vellumai/runtime";

/** What the server says of a stored message. */
export interface ChatMetadata {
  /** Absent on imported history. */
  turnId?: string;
  /** The message was accepted, and waits for its turn. */
  isQueued?: true;
  /** Set on the first message of a page, if there may be messages before it. */
  hasEarlier?: true;
}

export interface ChatMessage extends UIMessage {
  metadata: ChatMetadata;
}

/** What has happened in a chat since a cursor. */
export interface ChatChanges {
  cursor: string;
  /** The turns that changed, and then all queued messages. */
  messages: ChatMessage[];
  /** Whether `messages` is the latest page, and takes the place of all that the client has. */
  isReset: boolean;
  /** Turns that changed and now have no messages, as after an edit that got no reply. */
  goneTurnIds: string[];
  /** The last turn to have begun. */
  lastTurn: { id: string; state: "running" | "waiting" | "failed" | "finished" } | null;
}
