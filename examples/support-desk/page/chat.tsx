import { Chat, useChat } from "@ai-sdk/react";
import { type ChatMetadata, type ConnectionStatus, connectChat } from "@vellumai/server/client";
import { isToolUIPart, type UIMessage } from "ai";
import { createElement, type ReactNode, useEffect, useMemo, useState } from "react";
import { headers } from "./api.js";
import { Call } from "./call.js";

export type Message = UIMessage<ChatMetadata>;

const STATUS_WORDS: Record<ConnectionStatus, string | null> = {
  connecting: "Loading…",
  connected: null,
  reconnecting: "Reconnecting…",
  refused: "Please sign in again.",
};

export function Ticket({ id, isOpen }: { id: string; isOpen: boolean }): ReactNode {
  const { chat, follow, loadEarlier, stop } = useMemo(
    () => connectChat({ api: "/chat", id, headers }, (init) => new Chat<Message>(init)),
    [id],
  );
  const [connection, setConnection] = useState<ConnectionStatus>("connecting");
  useEffect(() => follow(setConnection), [follow]);
  const { messages, status, error, sendMessage, regenerate } = useChat({ chat });
  const isBusy = status === "submitted" || status === "streaming";

  return (
    <main>
      {messages[0]?.metadata?.hasEarlier && (
        <button type="button" onClick={loadEarlier}>
          Show earlier messages
        </button>
      )}
      {messages.map(({ id, role, parts, metadata }) =>
        createElement(
          "article",
          { key: id, className: role },
          ...parts.map((part) => draw(part, chat)),
          metadata?.isQueued && <small>This will be answered next.</small>,
        ),
      )}
      {STATUS_WORDS[connection] && <p role="status">{STATUS_WORDS[connection]}</p>}
      {error && (
        <p role="alert">
          {error.message}{" "}
          <button type="button" onClick={() => regenerate()}>
            Try again
          </button>
        </p>
      )}
      {isOpen && (
        <form action={(form) => void sendMessage({ text: String(form.get("text")) })}>
          <input type="text" name="text" aria-label="Message" autoComplete="off" required />
          <button type="submit" disabled={isBusy}>
            Send
          </button>
          {isBusy && (
            <button type="button" onClick={stop}>
              Stop
            </button>
          )}
        </form>
      )}
    </main>
  );
}

function draw(part: Message["parts"][number], chat: Chat<Message>): ReactNode {
  if (part.type === "text") {
    return <span className={part.providerMetadata?.vellum?.refusal ? "refusal" : "text"}>{part.text}</span>;
  }
  if (part.type === "data-approver") return <div className="call">Waiting for a manager.</div>;
  return isToolUIPart(part) && <Call part={part} chat={chat} />;
}
