import { createHash } from "node:crypto";
import type { FinishedTurn } from "@vellumai/plugin-api";
import { MAX_TEXT_LENGTH } from "../input.js";
import type { Memory } from "../types.js";

/** A note or an import, as it is stored. */
export type Row = readonly [
  id: string,
  conversationId: string | null,
  turnId: string | null,
  speaker: string,
  at: number,
  text: string,
];

export interface KeptMemory extends Memory {
  /** The turn that said or noted it; null for an import. */
  readonly turnId: string | null;
  /** The journal entry that holds it; null if it came from a turn. */
  readonly journalKey: string | null;
  /** The conversation that it is erased with. */
  readonly tiedTo: string | null;
}

export function fromRow(row: Row, journalKey: string | null, tiedTo: string | null): KeptMemory {
  return {
    id: row[0],
    conversationId: row[1],
    turnId: row[2],
    speaker: row[3],
    at: row[4],
    text: row[5],
    journalKey,
    tiedTo,
  };
}

/** Short enough for a model to copy. Ids need only differ within one user's memories. */
export function idOf(...parts: readonly unknown[]): string {
  return digest(parts).slice(0, 16);
}

export function digest(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 32);
}

export function rememberedPart(text: string): string {
  return text.length > MAX_TEXT_LENGTH ? text.slice(0, MAX_TEXT_LENGTH).replace(/\p{Cs}$/u, "") : text;
}

/** What a turn leaves to remember. `id` begins the ids of its two memories. */
export type PackedTurn = readonly [turnId: string, at: number, id: string, user: string, assistant: string];

export function pack({
  conversationId,
  turnId,
  at,
  isHidden,
  userText,
  assistantText,
}: FinishedTurn): PackedTurn {
  const kept = (text: string): string => (/\S/.test(text) ? rememberedPart(text) : "");
  const user = isHidden ? "" : kept(userText);
  const assistant = kept(assistantText);
  // A turn's id can come again after a rewind.
  return [turnId, at, idOf(conversationId, turnId, at, user, assistant), user, assistant];
}

export function memoriesOf(
  conversationId: string,
  [turnId, at, id, user, assistant]: PackedTurn,
): KeptMemory[] {
  const said = (suffix: string, speaker: string, text: string): KeptMemory =>
    fromRow([id + suffix, conversationId, turnId, speaker, at, text], null, conversationId);
  const memories = user ? [said("u", "user", user)] : [];
  if (assistant) memories.push(said("a", "assistant", assistant));
  return memories;
}

export function isOwnerGone(error: unknown): boolean {
  return (error as { code?: unknown } | null)?.code === "owner_gone";
}
