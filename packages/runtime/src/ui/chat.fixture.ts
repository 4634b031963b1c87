import { scriptedProvider } from "@vellumai/testing";
import {
  AbstractChat,
  DefaultChatTransport,
  isToolUIPart,
  lastAssistantMessageIsCompleteWithApprovalResponses,
} from "ai";
import { onTestFinished, vi } from "vitest";
import { createRuntime, fromChatRequest, toUIMessageStreamResponse } from "../index.js";

/** The class behind `useChat`, unmodified, with the state that React would hold. */
export function chatOf(Base, { messages = [], ...options }) {
  const state = {
    status: "ready",
    messages,
    snapshot: structuredClone.bind(globalThis),
    pushMessage: (message) => state.replaceMessage(state.messages.length, message),
    popMessage: () => state.messages.pop(),
    replaceMessage(index, message) {
      state.messages = state.messages.toSpliced(index, 1, structuredClone(message));
    },
  };
  return new Base({ ...options, state });
}

const APPROVERS = { email: undefined, post: undefined, refund: "manager" };
const silent = { debug() {}, info() {}, warn() {}, error() {}, child: () => silent };

/** A runtime behind a chat route. `email` and `post` wait for the user, and `refund` for a manager. */
export async function backend(script, { plugins = [], ...streamOptions } = {}) {
  const ran = [];
  const tool = (name, output) => ({
    name,
    input_schema: { type: "object" },
    execute(_, ctx) {
      ran.push(name);
      if (output instanceof Error) throw output;
      return typeof output === "function" ? output(ctx) : output;
    },
  });
  const gate = ({ call: { name } }) =>
    name in APPROVERS
      ? { decision: { type: "defer", reason: "Ask.", approver: APPROVERS[name] } }
      : undefined;
  const provider = scriptedProvider(script);
  const runtime = await createRuntime({
    profiles: { main: { provider } },
    tools: [
      tool("weather", { content: { celsius: 21 } }),
      tool("broken", new Error("password=hunter2")),
      { name: "locate", input_schema: { type: "object" }, client: true },
      tool("delegate", (ctx) => ctx.spawn({ prompt: "Send it." })),
      ...Object.keys(APPROVERS).map((name) => tool(name, "Sent.")),
    ],
    plugins: [{ name: "gate", hooks: { "pre-tool-use": gate } }, ...plugins],
    limits: { retryDelayMs: 1 },
    logger: silent,
  });
  onTestFinished(() => runtime.close());

  const traffic = { requests: 0, wire: "" };
  function connect({ userId = "alice", ...options } = {}) {
    async function fetch(_, { body, signal }) {
      traffic.requests++;
      const turn = fromChatRequest(runtime, JSON.parse(body), { userId, signal });
      const response = toUIMessageStreamResponse(turn, streamOptions);
      const record = (chunk, controller) => {
        traffic.wire += Buffer.from(chunk);
        controller.enqueue(chunk);
      };
      return new Response(response.body.pipeThrough(new TransformStream({ transform: record })), response);
    }
    return chatOf(AbstractChat, {
      id: "c",
      transport: new DefaultChatTransport({ fetch }),
      sendAutomaticallyWhen: lastAssistantMessageIsCompleteWithApprovalResponses,
      ...options,
    });
  }
  return { runtime, provider, ran, traffic, connect, chat: connect() };
}

/** A message's parts in a few words each. */
export function outline({ parts }) {
  return parts
    .filter(({ type }) => type !== "step-start")
    .map((part) => {
      if (isToolUIPart(part)) return `${part.type.slice(5)}: ${part.state}`;
      return part.providerMetadata?.vellum.discarded ? `discarded: ${part.text}` : (part.text ?? part.type);
    });
}

export async function answer(chat, tool, approved, reason) {
  const { approval } = chat.lastMessage.parts.findLast(({ type }) => type === `tool-${tool}`);
  await chat.addToolApprovalResponse({ id: approval.id, approved, reason });
}

/** Waits until that many requests have been made and the last has ended. */
export function settled({ chat, traffic }, requests) {
  return vi.waitUntil(() => traffic.requests >= requests && /ready|error/.test(chat.status), {
    timeout: 30_000,
    interval: 2,
  });
}

/** Request options that tell the server how much of the chat this client has seen. */
export const withSeen = (chat) => ({ body: { lastMessageId: chat.lastMessage.id } });
