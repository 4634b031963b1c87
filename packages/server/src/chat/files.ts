import { hash } from "node:crypto";
import { keyedTurnId, type UIMessage } from "@vellumai/runtime";
import type { Context } from "hono";
import { Refusal } from "../api/refusals.js";
import type { ChatHistory } from "./history.js";

/** Anything else is sent as a download, since a browser could run it as a page of this site. */
const SHOWN_IN_PLACE = /^image\/(png|jpeg|gif|webp|avif)$/;
const ADDRESS = /\/files\/([\w%-]+)\/([\w-]+)$/;

/** Part of a file's address, so that an address never comes to mean another file. */
function digestOf(dataUrl: string): string {
  return hash("sha256", dataUrl, "base64url").slice(0, 22);
}

export function withFileAddresses(message: UIMessage, chatPath: string): UIMessage {
  const folder = `${chatPath}/files/${encodeURIComponent(message.id)}`;
  const parts = message.parts.map((part) =>
    part.type === "file" ? { ...part, url: `${folder}/${digestOf(part.url)}` } : part,
  );
  return { ...message, parts };
}

/** The data URL of a message's file. */
export async function findFile(
  history: ChatHistory | null,
  messageId: string,
  digest: string,
): Promise<string> {
  // Regenerating after a reload gives the turn a new id, which the page's addresses do not have yet.
  const message =
    (await history?.messageWithFiles(messageId)) ??
    (await history?.messageWithFiles(keyedTurnId(history.conversation.id, messageId)));
  for (const part of message?.parts ?? []) {
    if (part.type === "file" && digestOf(part.url) === digest) return part.url;
  }
  throw new Refusal(404, "file_not_found", "This chat has no such file.");
}

export function sendFile(c: Context, dataUrl: string): Response {
  const split = dataUrl.lastIndexOf(";base64,");
  const mediaType = dataUrl.slice("data:".length, split);
  return c.body(Buffer.from(dataUrl.slice(split + ";base64,".length), "base64"), 200, {
    "Content-Type": /^[\w.+-]+\/[\w.+-]+$/.test(mediaType) ? mediaType : "application/octet-stream",
    "Content-Disposition": SHOWN_IN_PLACE.test(mediaType) ? "inline" : "attachment",
    "Content-Security-Policy": "sandbox",
  });
}

/** An edited or regenerated message names its files by address. This puts their contents back, in place. */
export async function restoreFiles(
  findChat: () => Promise<ChatHistory | null>,
  message: unknown,
  maxBytes: number,
): Promise<void> {
  const { role, parts } = Object(message);
  let bytes = 0;
  for (const part of role === "user" && Array.isArray(parts) ? parts : []) {
    const isAddress = part?.type === "file" && typeof part.url === "string" && !part.url.startsWith("data:");
    const [, messageId, digest] = (isAddress && ADDRESS.exec(part.url.slice(-512))) || [];
    if (!messageId || !digest) continue;
    part.url = await findFile(await findChat(), messageId.replaceAll("%3A", ":"), digest);
    bytes += part.url.length;
    if (bytes > maxBytes) {
      throw new Refusal(413, "body_too_large", `A message's files can have at most ${maxBytes} bytes.`);
    }
  }
}
