import type { ConversationStatus, InboxItem } from "@vellumai/runtime";
import type { Generated } from "kysely";

/** `body`, `metadata` and `value` are JSON text: `jsonb` would reorder keys and refuse NUL. */
export interface Tables {
  vellum_schema: { version: number };
  vellum_conversations: {
    id: string;
    incarnation: string;
    user_id: string | null;
    parent_id: string | null;
    status: Generated<ConversationStatus>;
    turn_id: string | null;
    last_seq: number;
    checkpoint_seq: Generated<number>;
    created_at: number;
    updated_at: number;
    epoch: Generated<number>;
    /** Null while nobody holds the lease. */
    lease_expires_at: number | null;
    /** 1 while the inbox has items, which saves each append a query. */
    has_inbox: Generated<number>;
    metadata: string;
  };
  vellum_log: { conversation_id: string; seq: number; type: string; turn_id: string; body: string };
  vellum_inbox: {
    position: Generated<number>;
    /** Random, unlike `position` and `id`, which may be used again. */
    token: string;
    conversation_id: string;
    id: string;
    kind: InboxItem["kind"];
    turn_id: string;
    body: string;
  };
  vellum_approvals: {
    position: Generated<number>;
    id: string;
    conversation_id: string;
    turn_id: string;
    user_id: string | null;
    approver: string | null;
    answered: Generated<number>;
    body: string;
  };
  vellum_feed: {
    position: Generated<number>;
    user_digest: string | null;
    conversation_id: string | null;
    /** Set on finished turns alone. */
    turn_id: string | null;
    body: string;
  };
  vellum_values: {
    plugin: string;
    key: string;
    version: string;
    conversation_id: string | null;
    user_id: string | null;
    value: string;
  };
  vellum_erased_users: { digest: string };
}
