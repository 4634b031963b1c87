import type { Message } from "@vellumai/plugin-api";
import * as z from "zod/mini";
import type {
  ConversationInfo,
  Conversations,
  CreateConversationOptions,
  ModelCallRecord,
} from "../api/runtime.js";
import { AgentError, within } from "../errors/errors.js";
import { assertShape, checked, idShape, objectShape, optionalFields } from "../errors/shape.js";
import { firstEntry, type LogEntry } from "../log/entries.js";
import { STORED_EVENT_TYPES } from "../log/events.js";
import { randomId } from "../log/ids.js";
import { listFactsOf } from "../log/message.js";
import { EMPTY, frozenCopy } from "../log/plain.js";
import { repair } from "../log/repair.js";
import { readLog, replay } from "../log/replay.js";
import { rewind } from "../log/rewind.js";
import { copyInput, sealMessages } from "../log/seal.js";
import { readTranscript } from "../log/transcript.js";
import type { ConversationRecord, Store } from "../store/store.js";
import { compactNow } from "./compact-now.js";
import type { Conversation } from "./conversation.js";
import { erase } from "./erase.js";
import { checkId, checkQuery, NOBODY, refuseUndefined } from "./queries.js";
import { interrupted } from "./recovery.js";
import { held, notFound, refuseSubagent } from "./refusals.js";
import type { Scheduler } from "./scheduler.js";
import { listConversations } from "./search.js";

const createShape = optionalFields({
  id: idShape,
  userId: z.nullable(idShape),
  metadata: objectShape,
  messages: z.unknown(),
});

const updateShape = z.strictObject({ metadata: objectShape, incarnation: z.optional(idShape) });

export function conversationsApi(scheduler: () => Scheduler): Conversations {
  const store = (): Store => scheduler().engine.store;
  const find = async (id: string, incarnation?: string): Promise<ConversationRecord> => {
    const record = await store().conversations.get(checkId("conversation id", id));
    if (!record || (incarnation ?? record.incarnation) !== record.incarnation) throw notFound(id);
    return record;
  };
  /** The conversation is looked up last, in case it was deleted and its id reused during the read. */
  const read = async <T>(id: string, incarnation: string | undefined, work: () => Promise<T>): Promise<T> => {
    checkId("conversation id", id);
    return work().finally(() => find(id, incarnation));
  };
  const conversationOf = (id: string): Conversation =>
    scheduler().conversation(checkId("conversation id", id));

  return {
    create: (options = {}) => create(store(), options),
    async get(id) {
      const record = await store().conversations.get(checkId("conversation id", id));
      return record && toInfo(record);
    },
    async update(id, options) {
      checkId("conversation id", id);
      const { metadata, incarnation } = copyInput("update() was given bad options", updateShape, options);
      const record = await store().conversations.update(id, metadata, incarnation);
      if (!record) throw notFound(id);
      return toInfo(record);
    },
    list: async (query = {}) =>
      (await listConversations(store(), checkQuery("conversations", query))).map(toInfo),
    interrupted: async () => (await interrupted(store())).map(toInfo),
    transcript: (id, query = {}) =>
      read(id, checkQuery("transcript", query).incarnation, () => readTranscript(store(), id, query)),
    async queued(id) {
      const inbox = await read(id, undefined, () => store().inbox.list(id));
      const cancelled = new Set(inbox.flatMap(({ kind, turnId }) => (kind === "cancel" ? turnId : [])));
      return inbox
        .filter((item) => item.kind === "send")
        .filter(({ turnId }) => !cancelled.has(turnId))
        .map(({ turnId, content, options }) => ({
          turnId,
          content,
          ...(options.isHiddenPrompt && { isHidden: true }),
        }));
    },
    async history(id) {
      const { messages } = (await replay(store(), await find(id))).history;
      // Cached as sealed, so that `create` need not check it again for a fork.
      listFactsOf(messages);
      return messages;
    },
    async events(id, query = {}) {
      const { incarnation, types: asked = STORED_EVENT_TYPES, ...range } = checkQuery("events", query);
      const types = asked.filter((type) => STORED_EVENT_TYPES.includes(type));
      return read(id, incarnation, () => readLog(store(), id, { ...range, types }));
    },
    modelCalls: (id) => read(id, undefined, () => readModelCalls(store(), id)),
    compact: (id, options = {}) => compactNow(conversationOf(id), options),
    async rewind(id, turnId, options = {}) {
      checkId("turn id", turnId);
      const { incarnation } = checkQuery("a conversation", options);
      const done = await conversationOf(id).withLease((journal) => {
        if ((incarnation ?? journal.lease.incarnation) !== journal.lease.incarnation) throw notFound(id);
        refuseSubagent(journal.conversation);
        return rewind(journal, turnId);
      });
      held(id, done);
    },
    async delete(id, options = {}) {
      const wanted = checkQuery("a conversation", options).incarnation;
      const record = await store().conversations.get(checkId("conversation id", id));
      if (wanted !== undefined && wanted !== record?.incarnation) return false;
      // Its parent would start the task again, and repeat what its tools had done.
      if (record) refuseSubagent(record);
      return (await erase(scheduler(), { id, incarnation: record?.incarnation })).length > 0;
    },
    clear: async () => (await erase(scheduler(), "all")).length,
  };
}

async function create(store: Store, options: CreateConversationOptions): Promise<ConversationInfo> {
  const { conversation, entries } = checked("invalid_input", "create() was given bad options", () => {
    assertShape(createShape, options);
    refuseUndefined(options, ["userId"], NOBODY);
    const { id = randomId(), userId = null, metadata = EMPTY, messages } = options;
    const conversation = frozenCopy({ id, incarnation: randomId(), userId, metadata, parentId: null });
    return { conversation, entries: messages === undefined ? [] : [importEntry(id, messages)] };
  });
  if (!(await store.conversations.create(conversation, entries))) {
    throw new AgentError("conversation_exists", `There is a conversation "${conversation.id}" already.`);
  }
  const record = await store.conversations.get(conversation.id);
  if (!record) throw notFound(conversation.id);
  return toInfo(record);
}

/** The transcript keeps imported messages as they are. The model history gets a repaired copy. */
function importEntry(conversationId: string, draft: readonly Message[]): LogEntry {
  const messages = within("messages", () => sealMessages(draft));
  const { messages: history } = repair(messages);
  return firstEntry(conversationId, { type: "import", messages, ...(history !== messages && { history }) });
}

function toInfo({ lastSeq: _, checkpointSeq: __, ...info }: ConversationRecord): ConversationInfo {
  return info;
}

/** A run's exit is known only after its last call was logged, so the two are joined when read. */
async function readModelCalls(store: Store, conversationId: string): Promise<ModelCallRecord[]> {
  const types = ["model_call", "turn_completed", "turn_failed"] as const;
  const calls: ModelCallRecord[] = [];
  for (const entry of await readLog(store, conversationId, { types })) {
    const last = calls.at(-1);
    if (entry.type === "model_call") calls.push(entry);
    else if (last?.runId === entry.runId) {
      calls[calls.length - 1] = Object.freeze({ ...last, exitReason: entry.exitReason });
    }
  }
  return calls;
}
