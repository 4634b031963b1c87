import { z } from "@hono/zod-openapi";

export const id = z.string().min(1).max(256);
export const flag = z.enum(["true", "false"]).optional();
export const count = z.coerce.number().int().nonnegative();

const object = z.record(z.string(), z.unknown());
const trusted = <Schema extends z.ZodType>(schema: Schema) =>
  schema.optional().describe("Refused unless the server's `canSet` allows it.");
const userId = id.optional().describe("The user to act for, if the caller reaches every user.");

/** An array that is checked no further than its first invalid item, since each problem takes memory. */
function list<Item extends z.ZodType>(item: Item, max?: number): z.ZodType<z.output<Item>[]> {
  const upToFirstInvalid = (value: unknown): unknown => {
    const index = Array.isArray(value) ? value.findIndex((each) => !z.validate(item, each)) : -1;
    return index < 0 ? value : (value as unknown[]).slice(0, index + 1);
  };
  return z.preprocess(upToFirstInvalid, max ? z.array(item).max(max) : z.array(item));
}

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
  .object({ role: z.enum(["user", "assistant"]), content: list(z.looseObject({ type: z.string() })) })
  .openapi("Message");

export const newConversation = z
  .strictObject({ id: id.optional(), userId, metadata: trusted(object), messages: trusted(list(message)) })
  .openapi("NewConversation");

export const conversationChange = z
  .strictObject({
    title: z.string().trim().min(1).max(200).nullable().optional().describe("Kept as `metadata.title`."),
    metadata: trusted(object),
  })
  .openapi("ConversationChange");

export const newMessage = z
  .strictObject({
    prompt: z.union([z.string(), list(promptBlock, 1000)], {
      error: "Expected text, or a list of text, image and file blocks with base64 sources",
    }),
    whenBusy: z.enum(["handoff", "wait"]).optional(),
    whenPending: z.enum(["decline", "queue"]).optional(),
    replaces: id.optional().describe("Undoes that turn and all later ones, once this message is accepted."),
    supportsDynamicUi: z.boolean().optional().describe("Whether the client can draw `ui_surface` blocks."),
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
    toolNames: trusted(list(z.string())),
    maxSteps: trusted(z.int().positive()),
  })
  .openapi("NewMessage");

export const answer = z
  .strictObject({
    approve: z.boolean(),
    remember: z.boolean().optional(),
    message: z.string().optional().describe("Tells the model why the call was declined."),
    input: trusted(object),
    by: trusted(z.string()),
  })
  .openapi("Answer");

export const conversation = z
  .object({
    id,
    incarnation: z.string().describe("Tells it from a deleted conversation that had the same id."),
    userId: id.nullable(),
    parentId: id.nullable(),
    status: z.enum(["idle", "running", "awaiting_approval", "suspended"]),
    turnId: id.nullable(),
    createdAt: z.number(),
    updatedAt: z.number(),
    isInterrupted: z.boolean().describe("Whether it has unfinished work that no process is doing."),
    isRunningHere: z.boolean().optional().describe("For the inspector: whether this very process runs it."),
    canChange: z.boolean().describe("Whether you may send to it, rename it and delete it."),
    metadata: object.optional().describe("For operators only."),
    title: z.string().optional().describe("The one given or, with `titles`, the start of the first message."),
  })
  .openapi("Conversation");

export const transcript = z
  .object({
    entries: z.array(
      z.object({ id, turnId: id.nullable(), at: z.number(), message, isHidden: z.literal(true).optional() }),
    ),
    hasMore: z.boolean().describe("Whether there are earlier entries."),
    queued: z.array(z.object({ turnId: id, message })).describe("Accepted, and waiting for their turns."),
    cursor: z.string().describe("Stream events after this, and none is missed."),
    lastSeq: z.number().describe("The `seq` in `cursor`."),
  })
  .openapi("Transcript");

const pendingCall = z.object({
  id,
  conversationId: id,
  turnId: id,
  userId: id.nullable(),
  subagentId: id.nullable(),
  call: z.object({ id: z.string(), name: z.string(), input: object }),
  requestedAt: z.number(),
});

export const approval = pendingCall
  .extend({
    reason: z.string(),
    scope: z.string().nullable(),
    approver: z.string().nullable(),
    rejections: z.array(z.string()).readonly(),
    canRemember: z.boolean().optional().describe("Whether an answer with `remember` is honoured."),
  })
  .openapi("Approval");

export const suspension = pendingCall
  .extend({
    data: z.unknown().describe("From the tool, for whoever may resolve it."),
    resolver: z.string().describe("`operator`, `user` or a role."),
    isClient: z.boolean(),
    expiresAt: z.number().optional(),
  })
  .openapi("Suspension");

export const resolution = z
  .strictObject({ result: z.unknown().optional(), error: z.string().optional(), by: trusted(z.string()) })
  .openapi("Resolution");

export const notice = z
  .strictObject({
    text: z.string(),
    at: z
      .union(
        [z.iso.datetime({ offset: true }), z.int().nonnegative().max(8.64e15)],
        "Expected epoch milliseconds, or an ISO time with an offset",
      )
      .optional(),
    idempotencyKey: id.optional().describe("The same as the `Idempotency-Key` header."),
  })
  .openapi("Notice");

export const preview = z
  .object({ directory: z.string().optional(), diff: z.string().optional() })
  .describe("For operators: where the call would run, and what it would change.");

const error = z.object({ code: z.string(), message: z.string() }).openapi("Error");
const turnIds = z.object({ conversationId: id, turnId: id }).openapi("TurnIds");
const turnResult = turnIds
  .extend({
    exitReason: z.string(),
    text: z.string(),
    usage: z.looseObject({
      inputTokens: z.number(),
      outputTokens: z.number(),
      costUsd: z.number().optional(),
    }),
    approvals: z.array(approval),
    suspensions: z.array(suspension),
    error: error.optional(),
    refusal: z.string().optional().describe("A plugin's no, in words for the end user."),
    output: z.unknown().optional(),
  })
  .openapi("TurnResult");

const event = z
  .looseObject({ type: z.string(), conversationId: id, seq: z.number().optional() })
  .describe("The `data` of one server-sent event. A stored event has a cursor as its SSE id.")
  .openapi("Event");

export interface JsonContent<Schema> {
  description: string;
  content: { "application/json": { schema: Schema } };
}

export function json<Schema extends z.ZodType>(schema: Schema, description: string): JsonContent<Schema> {
  return { description, content: { "application/json": { schema } } };
}

export const eventStream = { "text/event-stream": { schema: event } };
export const refusal = json(z.object({ error }), "A refusal.");

/** What the routes that start or continue a turn have in common. */
export const startsTurn = {
  query: { wait: flag.describe("Answer when the run has ended, with its result.") },
  responses: {
    200: {
      description: "The result with `wait=true`; the run's events with `Accept: text/event-stream`.",
      content: { "application/json": { schema: turnResult }, ...eventStream },
    },
    202: json(turnIds, "Stored: no crash can lose it now."),
  },
};
