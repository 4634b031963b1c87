import { z } from "@hono/zod-openapi";

export const id = z.string().min(1).max(256);
export const flag = z.enum(["true", "false"]).optional();
export const count = z.coerce.number().int().nonnegative();

const object = z.record(z.string(), z.unknown());
const trusted = <Schema extends z.ZodType>(schema: Schema) =>
  schema.optional().describe("Refused unless the server's `canSet` allows it.");
const userId = id.optional().describe("The user to act for, if the caller reaches every user.");

const source = z.strictObject({
  type: z.literal("base64"),
  media_type: z.string().min(1),
  data: z.string(),
  filename: z.string().optional(),
});

/** Only what a person can write or attach: no tool results, vendor data or references to others' files. */
const promptBlock = z
  .discriminatedUnion("type", [
    z.strictObject({ type: z.literal("text"), text: z.string() }),
    z.strictObject({ type: z.literal("image"), source }),
    z.strictObject({ type: z.literal("file"), source }),
  ])
  .openapi("PromptBlock");

const message = z
  .object({ role: z.enum(["user", "assistant"]), content: z.array(z.looseObject({ type: z.string() })) })
  .openapi("Message");

export const newConversation = z
  .strictObject({ id: id.optional(), userId, metadata: trusted(object), messages: trusted(z.array(message)) })
  .openapi("NewConversation");

export const newMessage = z
  .strictObject({
    prompt: z.union([z.string(), z.array(promptBlock).max(1000)], {
      error: "Expected text, or a list of text, image and file blocks with base64 sources",
    }),
    whenBusy: z.enum(["handoff", "wait"]).optional(),
    whenPending: z.enum(["decline", "queue"]).optional(),
    supportsDynamicUi: z.boolean().optional(),
    idempotencyKey: id.optional().describe("The same as the `Idempotency-Key` header."),
    userId,
    context: trusted(object),
    metadata: trusted(object),
    modelProfile: trusted(z.string()),
    settings: trusted(object),
    output: trusted(object),
    callSite: trusted(z.string()),
    trustClass: trusted(z.enum(["guardian", "trusted_contact", "unverified_contact", "unknown"])),
    isNonInteractive: trusted(z.boolean()),
    isHiddenPrompt: trusted(z.boolean()),
    messageKind: trusted(z.string()),
  })
  .openapi("NewMessage");

export const answer = z
  .strictObject({
    approve: z.boolean(),
    remember: z.boolean().optional(),
    message: z.string().optional().describe("Tells the model why the call was declined."),
    by: trusted(z.string()),
  })
  .openapi("Answer");

export const conversation = z
  .object({
    id,
    userId: id.nullable(),
    parentId: id.nullable(),
    status: z.enum(["idle", "running", "awaiting_approval"]),
    turnId: id.nullable(),
    createdAt: z.number(),
    updatedAt: z.number(),
    metadata: object.optional().describe("For operators only."),
    title: z.string().optional().describe("The start of the first message, if `titles` was asked for."),
  })
  .openapi("Conversation");

export const transcript = z
  .object({
    entries: z.array(
      z.object({ id, turnId: id.nullable(), at: z.number(), message, isHidden: z.literal(true).optional() }),
    ),
    hasMore: z.boolean().describe("Whether there are earlier entries."),
    lastSeq: z.number().describe("Stream events after this one, and none is missed."),
  })
  .openapi("Transcript");

export const approval = z
  .object({
    id,
    conversationId: id,
    turnId: id,
    userId: id.nullable(),
    subagentId: id.nullable(),
    call: z.object({ id: z.string(), name: z.string(), input: object }),
    reason: z.string(),
    scope: z.string().nullable(),
    approver: z.string().nullable(),
    rejections: z.array(z.string()).readonly(),
    requestedAt: z.number(),
  })
  .openapi("Approval");

const error = z.object({ code: z.string(), message: z.string() }).openapi("Error");
const turnIds = z.object({ conversationId: id, turnId: id }).openapi("TurnIds");
const turnResult = turnIds
  .extend({
    exitReason: z.string(),
    text: z.string(),
    usage: z.looseObject({ inputTokens: z.number(), outputTokens: z.number() }),
    approvals: z.array(approval),
    error: error.optional(),
    output: z.unknown().optional(),
  })
  .openapi("TurnResult");

const event = z
  .looseObject({ type: z.string(), conversationId: id, seq: z.number().optional() })
  .describe("The `data` of one server-sent event. A stored event's `seq` is also its SSE id.")
  .openapi("Event");

export function json<Schema extends z.ZodType>(
  schema: Schema,
  description: string,
): { description: string; content: { "application/json": { schema: Schema } } } {
  return { description, content: { "application/json": { schema } } };
}

export const inConversation = z.object({ id });
export const waitQuery = z.object({ wait: flag.describe("Answer when the run has ended, with its result.") });
export const eventStream = { "text/event-stream": { schema: event } };
export const refusals = { default: json(z.object({ error }), "A refusal.") };

export const turnResponses = {
  200: {
    description: "The result with `wait=true`; the run's events with `Accept: text/event-stream`.",
    content: { "application/json": { schema: turnResult }, ...eventStream },
  },
  202: json(turnIds, "Stored: no crash can lose it now."),
  ...refusals,
};
