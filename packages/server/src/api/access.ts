import type { ConversationInfo, Runtime, RuntimeMethods } from "@vellumai/runtime";
import type { Caller, Settings } from "../options.js";
import { noSuchConversation, Refusal, readOnly } from "./refusals.js";

export interface Env {
  Variables: { access: Access };
}

type Owned = { readonly userId: string | null };

/** The approver of calls that would run with the server's own account, such as the shell. */
export const OPERATOR = "operator";

/** Which records one caller may read and change. */
export class Access {
  /** The caller's tenant, or else the runtime itself. */
  readonly runtime: RuntimeMethods;
  /** The one user whose records they may read, or nothing if they may read everyone's. */
  readonly readableUser: string | undefined;
  /** A tenant's operator sees all of that tenant, but has no right to the server's own account, files or traces. */
  readonly runsServer: boolean;

  constructor(
    readonly caller: Caller,
    root: Runtime,
    readonly settings: Settings,
    /** Asks `authenticate` again, for a request that has been open for long. */
    readonly isStillAllowed: () => Promise<boolean>,
  ) {
    const { tenantId, userId, isOperator, readsAllUsers } = caller;
    this.runtime = tenantId === undefined ? root : root.tenant(tenantId);
    this.readableUser = isOperator === true && readsAllUsers === true ? undefined : userId;
    this.runsServer = isOperator === true && tenantId === undefined;
  }

  owns({ userId }: Owned): boolean {
    return this.caller.userId === undefined || this.caller.userId === userId;
  }

  sees(record: Owned): boolean {
    return this.readableUser === undefined || this.owns(record);
  }

  /** A subagent's prompt is a machine's, so its conversation is for operators. */
  canRead(conversation: ConversationInfo): boolean {
    return this.sees(conversation) && (conversation.parentId === null || this.caller.isOperator === true);
  }

  /** Null also if they may not read it. */
  async find(id: string): Promise<ConversationInfo | null> {
    const conversation = await this.runtime.conversations.get(id);
    return conversation && this.canRead(conversation) ? conversation : null;
  }

  /** The conversation, if they may read it. */
  async reach(id: string): Promise<ConversationInfo> {
    const conversation = await this.find(id);
    if (!conversation) throw noSuchConversation();
    return conversation;
  }

  /** The conversation, if they may also change it. */
  async reachToChange(id: string): Promise<ConversationInfo> {
    const conversation = await this.reach(id);
    this.checkChangeable(conversation);
    return conversation;
  }

  /** Tells someone who can read a conversation why they cannot change it. */
  checkChangeable(conversation: ConversationInfo): void {
    if (!this.owns(conversation)) throw readOnly();
    if (conversation.parentId === null) return;
    const message = `This conversation belongs to a subagent. Use its parent, "${conversation.parentId}".`;
    throw new Refusal(403, "conversation_forbidden", message);
  }
}
