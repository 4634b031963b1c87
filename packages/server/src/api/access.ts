import type { OpenAPIHono } from "@hono/zod-openapi";
import type { ConversationInfo, RuntimeMethods, SendOptions } from "@vellumai/runtime";
import type { Context } from "hono";
import { type Caller, type Settings, TRUSTED_FIELDS } from "../options.js";
import { noSuchConversation, Refusal, readOnly } from "./refusals.js";

export interface Env {
  Variables: {
    caller: Caller;
    /** The caller's tenant, or else the runtime itself. */
    runtime: RuntimeMethods;
  };
}

type Stamp = Pick<SendOptions, "userId" | "context" | "metadata" | "trustClass" | "toolNames" | "maxSteps">;

export type Api = OpenAPIHono<Env>;

export function owns(caller: Caller, { userId }: { readonly userId: string | null }): boolean {
  return caller.userId === undefined || caller.userId === userId;
}

/** The one user whose records this caller may read, or nothing if they may read everyone's. */
export function readableUser({ userId, isOperator, readsAllUsers }: Caller): string | undefined {
  return isOperator === true && readsAllUsers === true ? undefined : userId;
}

export function sees(caller: Caller, record: { readonly userId: string | null }): boolean {
  return readableUser(caller) === undefined || owns(caller, record);
}

/** A subagent's prompt is a machine's, so its conversation is for operators. */
export function canRead(caller: Caller, conversation: ConversationInfo): boolean {
  return sees(caller, conversation) && (conversation.parentId === null || caller.isOperator === true);
}

/** Null also if this caller may not read it. */
export async function findReadable(c: Context<Env>, id: string): Promise<ConversationInfo | null> {
  const conversation = await c.var.runtime.conversations.get(id);
  return conversation && canRead(c.var.caller, conversation) ? conversation : null;
}

/** The conversation, if this caller may reach it. */
export async function reach(c: Context<Env>, id: string): Promise<ConversationInfo> {
  const conversation = await findReadable(c, id);
  if (!conversation) throw noSuchConversation();
  return conversation;
}

/** The conversation, if this caller may also change it. */
export async function reachToChange(c: Context<Env>, id: string): Promise<ConversationInfo> {
  const conversation = await reach(c, id);
  checkChangeable(c.var.caller, conversation);
  return conversation;
}

/** Tells someone who can read a conversation why they cannot change it. */
export function checkChangeable(caller: Caller, conversation: ConversationInfo): void {
  if (!owns(caller, conversation)) throw readOnly();
  if (conversation.parentId === null) return;
  const message = `This conversation belongs to a subagent. Use its parent, "${conversation.parentId}".`;
  throw new Refusal(403, "conversation_forbidden", message);
}

export function isSame(known: ConversationInfo, now: ConversationInfo | null): now is ConversationInfo {
  return now?.incarnation === known.incarnation;
}

/** The approver of calls that would run with the server's own account, such as the shell. */
export const OPERATOR = "operator";

/** A tenant's operator sees all of that tenant, but has no right to the server's own account, files or traces. */
export function runsServer({ isOperator, tenantId }: Caller): boolean {
  return isOperator === true && tenantId === undefined;
}

/** Refuses a body that sets what this caller may not. */
export function checkFields({ canSet }: Settings, caller: Caller, body: Record<string, unknown>): void {
  const field = TRUSTED_FIELDS.find((name) => body[name] !== undefined && canSet?.(caller, name) !== true);
  if (field) {
    throw new Refusal(403, "field_not_allowed", `The server's canSet does not let you set "${field}".`);
  }
}

/** What the embedder says of this caller's messages. It wins over what a request says. */
export function stampOf(caller: Caller, asked: Stamp = {}): Stamp {
  const userId = actingUser(caller, asked.userId ?? undefined);
  const toolNames =
    asked.toolNames?.filter((name) => caller.toolNames?.includes(name) ?? true) ?? caller.toolNames;
  const maxSteps = asked.maxSteps
    ? Math.min(asked.maxSteps, caller.maxSteps ?? asked.maxSteps)
    : caller.maxSteps;
  return {
    ...defined({ userId, toolNames, maxSteps, trustClass: caller.trustClass ?? asked.trustClass }),
    context: { ...asked.context, ...caller.context } as Stamp["context"],
    metadata: { ...asked.metadata, ...caller.metadata },
  };
}

/** The runtime refuses a filter or a user that is present and undefined. */
export function defined<Fields extends object>(fields: Fields): Partial<Fields> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Fields;
}

/** The user that a request acts for. Only a caller who reaches everyone can name another. */
export function actingUser(caller: Caller, named: string | undefined): string | undefined {
  if (named === undefined || owns(caller, { userId: named })) return named ?? caller.userId;
  throw new Refusal(403, "field_not_allowed", 'You cannot set "userId" to another user.');
}
