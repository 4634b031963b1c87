import type * as Crypto from "node:crypto";

// Loaded on first use: it costs a third of this package's import time.
let loaded: typeof Crypto | undefined;

function crypto(): typeof Crypto {
  loaded ??= process.getBuiltinModule("node:crypto");
  return loaded;
}

export function randomId(): string {
  return crypto().randomUUID();
}

/** 128 bits of the text's SHA-256, safe in URLs. */
export function digest(text: string): string {
  return crypto().hash("sha256", text, "base64url").slice(0, 22);
}

/** The turn that a send with this idempotency key starts. */
export function keyedTurnId(conversationId: string, idempotencyKey: string): string {
  return digest(JSON.stringify([conversationId, idempotencyKey]));
}
