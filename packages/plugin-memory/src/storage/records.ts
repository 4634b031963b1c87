import { hash } from "node:crypto";
import type { FinishedTurn } from "@vellumai/plugin-api";
import { MAX_TEXT_LENGTH } from "../input.js";
import type { Memory } from "../types.js";

/** What is stored of a memory. */
export interface MemoryRecord extends Memory {
  /** The turn that said or noted it; null for an import. */
  readonly turnId: string | null;
}

export interface IndexedMemory extends MemoryRecord {
  /** The journal entry that holds it; null if it came from a turn. */
  readonly journalKey: string | null;
  /** The conversation that it is erased with. */
  readonly tiedTo: string | null;
}

/** Short enough for a model to copy. Ids need only differ within one user's memories. */
export function idOf(...parts: readonly unknown[]): string {
  return digest(parts).slice(0, 16);
}

export function digest(value: unknown): string {
  return hash("sha256", JSON.stringify(value)).slice(0, 32);
}

export function rememberedPart(text: string): string {
  return text.length > MAX_TEXT_LENGTH ? text.slice(0, MAX_TEXT_LENGTH).replace(/\p{Cs}$/u, "") : text;
}

/** What a hook took out of a text stays out, and what it only added around it is no part of it. */
export function keptOf(said: string, sent: string): string {
  return sent.includes(said) ? said : sent;
}

/** What a turn leaves to remember. A turn's id can come again after a rewind, so the id covers more. */
export function recordsOf({
  conversationId,
  turnId,
  at,
  isHidden,
  userText,
  sentText = userText,
  assistantText,
  exitReason,
  model,
}: FinishedTurn): MemoryRecord[] {
  // Older feeds kept the text of a prompt that a hook stopped.
  const isStopped = exitReason === "aborted_by_hook" && model === null;
  const prompt = keptOf(userText, sentText);
  return Object.entries({ user: isHidden || isStopped ? "" : prompt, assistant: assistantText })
    .filter(([, text]) => /\S/.test(text))
    .map(([speaker, whole]) => {
      const text = rememberedPart(whole);
      return {
        id: idOf(conversationId, turnId, speaker, at, text),
        conversationId,
        turnId,
        speaker,
        at,
        text,
      };
    });
}

export function isOwnerGone(error: unknown): boolean {
  return (error as { code?: unknown } | null)?.code === "owner_gone";
}
