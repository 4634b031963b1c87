import { vi } from "vitest";
import { chatOf } from "../../../runtime/src/ui/chat.fixture.js";
import { runtimeFor, start } from "../server.fixture.js";

export const until = (check) => vi.waitUntil(check, { timeout: 45_000, interval: 2 });

/** A server with the chat routes. `open` loads the page, as a browser would. */
export async function chatServer(ai, aiVersion, { server: options, ...runtimeOptions } = {}) {
  const runtime = await runtimeFor({ limits: { retryDelayMs: 1 }, ...runtimeOptions });
  const app = await start({ runtime, chat: { aiVersion }, ...options });
  async function open(user = "alice") {
    const { body: messages } = await app.as(user).get("/chat/c");
    return chatOf(ai.AbstractChat, {
      id: "c",
      messages,
      transport: new ai.DefaultChatTransport({ api: `${app.server.url}/chat`, headers: { "X-User": user } }),
      sendAutomaticallyWhen: ai.lastAssistantMessageIsCompleteWithApprovalResponses,
    });
  }
  return { ...app, open, chat: await open() };
}

/** What a page that joins the text parts shows. */
export const textIn = (message) => (message?.parts ?? []).map((part) => part.text ?? "").join("");
export const callsIn = (message) => message?.parts.filter((part) => part.toolCallId) ?? [];
export const statesIn = (message) => callsIn(message).map(({ type, state }) => `${type.slice(5)}: ${state}`);
export const ended = (chat, exitReason) =>
  until(() => chat.status === "ready" && chat.lastMessage.metadata?.exitReason === exitReason);
