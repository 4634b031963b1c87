import { setTimeout as sleep } from "node:timers/promises";
import type { Message } from "@vellumai/plugin-api";
import type { Provider, ProviderOptions, ProviderReply } from "@vellumai/runtime";

/** Streams the reply's text cut without regard to words. The pauses keep the runtime from joining the pieces. */
export async function inPieces(
  send: Provider["sendMessage"],
  messages: readonly Message[],
  options: ProviderOptions,
  size: number,
): Promise<ProviderReply> {
  const reply = await send(messages, { ...options, onEvent() {} });
  const text = reply.content.map((block) => (block.type === "text" ? block.text : "")).join("");
  for (let at = 0; at < text.length; at += size) {
    options.onEvent({ type: "text_delta", text: text.slice(at, at + size) });
    await sleep(1);
  }
  return reply;
}
