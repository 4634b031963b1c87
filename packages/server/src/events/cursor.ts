import { z } from "@hono/zod-openapi";
import type { ConversationInfo } from "@vellumai/runtime";

/** A place in a log: `SEQ@INCARNATION`, or a bare `seq`, which is taken on trust. */
export const cursorShape = z.string().regex(/^\d{1,15}(@.+)?$/, "Expected the id of an event, or its seq");

export function toCursor({ incarnation }: ConversationInfo, seq: number): string {
  return `${seq}@${incarnation}`;
}

/** A cursor from a deleted conversation that had this id stands for the beginning. */
export function seqAt(conversation: ConversationInfo, cursor: string): number {
  const seq = Number.parseInt(cursor, 10);
  return !cursor.includes("@") || cursor === toCursor(conversation, seq) ? seq : 0;
}
