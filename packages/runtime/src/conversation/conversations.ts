import type { Message, StoredEvent } from "@vellumai/plugin-api";
import * as z from "zod/mini";
import type { ConversationInfo, Conversations, CreateConversationOptions, Users } from "../api/runtime.js";
import type { Engine } from "../engine.js";
import { AgentError } from "../errors/errors.js";
import { assertShape, checked, idShape, objectShape, within } from "../errors/shape.js";
import { type LogEntry, STORED_EVENT_TYPES } from "../history/entries.js";
import { randomId } from "../history/ids.js";
import { type Journal, stamp } from "../history/journal.js";
import { listFactsOf } from "../history/list.js";
import { EMPTY, frozenCopy } from "../history/plain.js";
import { repair } from "../history/repair.js";
import { readLog, replay } from "../history/replay.js";
import { sealMessages } from "../history/seal.js";
import { readModelCalls, readTranscript } from "../history/transcript.js";
import type { ConversationRecord } from "../store/store.js";
import { erase } from "./erase.js";
import { isSuperseded } from "./next-action.js";
import { checkId, checkQuery } from "./queries.js";
import { held, notFound, subagentError } from "./refusals.js";
import { compactNow, rewind } from "./rewrite.js";
import type { Worker } from "./worker.js";
import type { Workers } from "./workers.js";

const createShape = z.partial(
  z.strictObject({ id: idShape, userId: idShape, metadata: objectShape, messages: z.unknown() }),
);

export function conversationsApi(workers: Workers): Conversations {
  const { engine } = workers;
  const { store } = engine;
  const find = async (id: string): Promise<ConversationRecord> => {
    checkId("conversation id", id);
    const record = await store.conversations.get(id);
    if (!record) throw notFound(id);
    return record;
  };
  const exclusively = async <T>(
    id: string,
    work: (worker: Worker, journal: Journal) => Promise<T>,
  ): Promise<T> => {
    checkId("conversation id", id);
    return held(id, await workers.hold(id, work));
  };

  return {
    create: (options = {}) => create(engine, options),
    async get(id) {
      checkId("conversation id", id);
      const record = await store.conversations.get(id);
      return record && toInfo(record);
    },
    list: async (query = {}) =>
      (await store.conversations.list(checkQuery("conversations", query))).map(toInfo),
    interrupted: () => interrupted(engine),
    async transcript(id, { includeHidden = false } = {}) {
      const entries = await readTranscript(store, (await find(id)).id);
      return includeHidden ? entries : entries.filter(({ isHidden }) => !isHidden);
    },
    async history(id) {
      const { messages } = (await replay(store, await find(id))).history;
      // Studied now, so that forking it with `create` costs nothing more.
      listFactsOf(messages);
      return messages;
    },
    async events(id, query = {}) {
      const types = (checkQuery("events", query).types ?? [...STORED_EVENT_TYPES]).filter((type) =>
        STORED_EVENT_TYPES.has(type),
      );
      return (await readLog(store, (await find(id)).id, { ...query, types })) as StoredEvent[];
    },
    modelCalls: async (id) => readModelCalls(store, (await find(id)).id),
    compact: (id, options = {}) =>
      exclusively(id, (worker, journal) => compactNow(store, worker, journal, options)),
    async rewind(id, turnId) {
      checkId("turn id", turnId);
      await exclusively(id, (_, journal) => rewind(store, journal, turnId));
    },
    async delete(id) {
      const parentId = (await store.conversations.get(checkId("conversation id", id)))?.parentId;
      // Its parent would start the task again, and repeat what its tools had done.
      if (parentId) throw subagentError(id, parentId);
      return (await erase(workers, { id })).length > 0;
    },
    clear: async () => (await erase(workers, "all")).length,
  };
}

export function usersApi(workers: Workers): Users {
  return {
    async erase(userId) {
      checkId("user id", userId);
      await erase(workers, { userId });
    },
  };
}

async function create({ store }: Engine, options: CreateConversationOptions): Promise<ConversationInfo> {
  const { conversation, entries } = checked("invalid_input", "create() was given bad options", () => {
    assertShape(createShape, options as unknown);
    const { id = randomId(), userId = null, metadata = EMPTY, messages } = options;
    const conversation = {
      id,
      incarnation: randomId(),
      userId,
      metadata: frozenCopy(metadata),
      parentId: null,
    };
    return { conversation, entries: messages === undefined ? [] : [importEntry(id, messages)] };
  });
  if (!(await store.conversations.create(conversation, entries))) {
    throw new AgentError("conversation_exists", `There is a conversation "${conversation.id}" already.`);
  }
  const record = await store.conversations.get(conversation.id);
  if (!record) throw notFound(conversation.id);
  return toInfo(record);
}

/** The transcript keeps what was brought; the model gets it mended. */
function importEntry(conversationId: string, draft: readonly Message[]): LogEntry {
  try {
    const messages = sealMessages(draft);
    const { messages: history } = repair(messages);
    const ids = { conversationId, turnId: "", runId: "import" };
    return stamp({ type: "import", messages, ...(history !== messages && { history }) }, ids, 1);
  } catch (thrown) {
    throw within("messages", thrown);
  }
}

async function interrupted({ store }: Engine): Promise<ConversationInfo[]> {
  const found: ConversationInfo[] = [];
  for (const record of await store.conversations.unattended()) {
    if (record.status === "awaiting_approval") {
      // Messages that queue behind an approval are waiting, not interrupted.
      const inbox = await store.inbox.list(record.id);
      const pending = await store.approvals.list({ conversationId: record.id });
      if (inbox.every(({ kind }) => kind === "send") && !isSuperseded(pending, inbox)) continue;
    }
    found.push(toInfo(record));
  }
  return found;
}

function toInfo({
  id,
  userId,
  metadata,
  parentId,
  status,
  turnId,
  createdAt,
  updatedAt,
}: ConversationRecord): ConversationInfo {
  return { id, userId, metadata, parentId, status, turnId, createdAt, updatedAt };
}
