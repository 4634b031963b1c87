import * as z from "zod/mini";
import { Malformed } from "../errors/errors.js";
import { assertShape, checked, checkInput, countShape, idShape, optionalFields } from "../errors/shape.js";

const scalarShape = z.union([z.string(), z.number(), z.boolean()], "expected text, a number or a boolean");

/** Strict, because a filter that was misspelled and ignored would give every user's data. */
const SHAPES = {
  conversations: optionalFields({
    userId: idShape,
    parentId: idShape,
    metadata: z.record(z.string(), scalarShape),
    search: z.string(),
    after: z.object({ updatedAt: z.number(), id: idShape }),
    limit: countShape,
  }),
  approvals: optionalFields({ conversationId: idShape, userId: idShape, approver: z.string() }),
  suspensions: optionalFields({ conversationId: idShape, userId: idShape, resolver: z.string() }),
  events: optionalFields({
    after: countShape,
    before: countShape,
    turnId: idShape,
    types: z.array(z.string()),
    limit: countShape,
    reverse: z.boolean(),
    incarnation: idShape,
  }),
  transcript: optionalFields({
    includeHidden: z.boolean(),
    limit: countShape,
    before: z.string(),
    maxBytes: countShape,
    incarnation: idShape,
  }),
  "a conversation": optionalFields({ incarnation: idShape }),
  "a turn": optionalFields({ conversationId: idShape }),
  turns: optionalFields({
    userId: idShape,
    conversationId: idShape,
    after: z.nullable(z.string()),
    fromEnd: z.boolean(),
    limit: countShape,
  }),
};

const NARROWING = ["userId", "conversationId", "parentId", "approver", "resolver", "metadata"];

export const NOBODY = "For a conversation that belongs to nobody, give null or leave the key out.";

export function checkQuery<Query>(subject: keyof typeof SHAPES, query: Query): Query {
  checked("invalid_input", `The query for ${subject} is invalid`, () => {
    assertShape(SHAPES[subject], query);
    refuseUndefined(query as object, NARROWING, "Leave the key out to match everything.");
  });
  return query;
}

/** A key that is there but undefined is usually a look-up that failed, and must not pass for no key at all. */
export function refuseUndefined(options: object, keys: readonly string[], advice: string): void {
  const key = keys.find((key) => key in options && Reflect.get(options, key) === undefined);
  if (key !== undefined) throw new Malformed(`it is undefined. ${advice}`, [key]);
}

export function checkId(name: string, id: string): string {
  return checkInput(`The ${name} is invalid`, idShape, id);
}
