import { hash, randomUUID } from "node:crypto";

export function randomId(): string {
  return randomUUID();
}

/** 128 bits of the text's SHA-256, safe in URLs. */
export function digest(text: string): string {
  return hash("sha256", text, "base64url").slice(0, 22);
}

/** The turn that a send with this idempotency key starts. */
export function keyedTurnId(conversationId: string, idempotencyKey: string): string {
  return digest(JSON.stringify([conversationId, idempotencyKey]));
}
