import { onTestFinished } from "vitest";
import { chatOf } from "../../../runtime/src/ui/chat.fixture.js";
import { until } from "../chat/chat.fixture.js";
import { connectChat } from "./index.js";

/** A tab with the real `Chat` class. It records its traffic, and `unplug` breaks its connections until `plug`. */
export async function openTab(ai, { server }, { user = "alice", id = "c", ...chatOptions } = {}) {
  const traffic = { requests: [], received: 0 };
  let cable = new AbortController();
  async function fetch(url, init) {
    traffic.requests.push({ url, body: init.body });
    const signal = AbortSignal.any([cable.signal, init.signal ?? []].flat());
    const response = await globalThis.fetch(url, { ...init, signal });
    const count = (chunk, controller) => {
      traffic.received += chunk.length;
      controller.enqueue(chunk);
    };
    return new Response(response.body?.pipeThrough(new TransformStream({ transform: count })), response);
  }
  const options = { api: `${server.url}/chat`, id, headers: { "X-User": user }, fetch };
  const connection = connectChat(options, (init) => chatOf(ai.AbstractChat, { ...init, ...chatOptions }));
  const tab = {
    ...connection,
    traffic,
    status: "",
    unplug: () => cable.abort(new TypeError("Failed to fetch")),
    plug() {
      cable = new AbortController();
    },
    /** Waits until the tab has caught up, and waits for the next change. */
    idle: () => until(() => traffic.requests.at(-1).url.endsWith("wait=true")),
    close: connection.follow((status) => queueMicrotask(() => Object.assign(tab, { status }))),
  };
  onTestFinished(tab.close);
  await until(() => tab.status === "connected");
  return tab;
}

/** What a page draws: one line for each message. */
export function linesIn({ messages }) {
  const draw = (part) => part.text ?? (part.toolCallId ? `[${part.type.slice(5)}: ${part.state}]` : "");
  return messages.map(({ parts }) => parts.map(draw).join(""));
}
