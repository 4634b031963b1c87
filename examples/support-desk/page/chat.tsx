import { useChat } from "@ai-sdk/react";
import {
  DefaultChatTransport,
  getToolName,
  isToolUIPart,
  lastAssistantMessageIsCompleteWithApprovalResponses,
  type UIMessage,
} from "ai";
import { createElement, type ReactNode, useEffect } from "react";
import { api, headers } from "./api.js";

export type Message = UIMessage<{ isRunning?: boolean }>;
type Answer = (response: { id: string; approved: boolean }) => unknown;

const transport = new DefaultChatTransport<Message>({ api: "/chat", headers });

export function Chat({ id, initial }: { id: string; initial: Message[] }): ReactNode {
  const { messages, status, error, sendMessage, regenerate, resumeStream, addToolApprovalResponse } = useChat(
    {
      id,
      messages: initial,
      transport,
      resume: true,
      sendAutomaticallyWhen: lastAssistantMessageIsCompleteWithApprovalResponses,
    },
  );
  const last = messages.at(-1);
  const isBusy = status === "submitted" || status === "streaming";
  const isCutOff = !isBusy && last?.metadata?.isRunning === true;
  const awaitsManager = !isBusy && last?.parts.some(({ type }) => type === "data-approver") === true;

  // The turn goes on without the page, so the page has only to ask for it again.
  useEffect(() => {
    if (!isCutOff && !awaitsManager) return;
    const timer = setInterval(resumeStream, isCutOff ? 1000 : 3000);
    return () => clearInterval(timer);
  }, [isCutOff, awaitsManager, resumeStream]);

  return (
    <main>
      {messages.map(({ id, role, parts }) =>
        createElement(
          "article",
          { key: id, className: role },
          ...parts.map((part) => draw(part, addToolApprovalResponse)),
        ),
      )}
      {isCutOff && <p role="status">Reconnecting…</p>}
      {error && !isCutOff && (
        <p role="alert">
          {error.message}{" "}
          <button type="button" onClick={() => regenerate()}>
            Try again
          </button>
        </p>
      )}
      <form action={(form) => void sendMessage({ text: String(form.get("text")) })}>
        <input type="text" name="text" aria-label="Message" autoComplete="off" required />
        <button type="submit" disabled={isBusy}>
          Send
        </button>
        {isBusy && (
          <button type="button" onClick={() => api(`/chat/${encodeURIComponent(id)}/stop`, "POST")}>
            Stop
          </button>
        )}
      </form>
    </main>
  );
}

function draw(part: Message["parts"][number], answer: Answer): ReactNode {
  if (part.type === "text") {
    return <span className={part.providerMetadata?.vellum?.refusal ? "refusal" : "text"}>{part.text}</span>;
  }
  if (part.type === "data-approver") return <div className="call">Waiting for a manager.</div>;
  if (!isToolUIPart(part)) return null;
  return (
    <div className="call">
      <b>{getToolName(part)}</b> {JSON.stringify(part.input)}
      {part.state === "output-available" && part.preliminary && <div>{String(part.output)}</div>}
      {part.state === "output-denied" && <div>Declined.</div>}
      {part.state === "output-error" && <div>{part.errorText}</div>}
      {part.state === "approval-requested" && (
        <div>
          <button type="button" onClick={() => answer({ id: part.approval.id, approved: true })}>
            Confirm
          </button>{" "}
          <button type="button" onClick={() => answer({ id: part.approval.id, approved: false })}>
            No
          </button>
        </div>
      )}
    </div>
  );
}
