import { memoryStore } from "@vellumai/runtime";
import fc from "fast-check";
import { expect, test } from "vitest";
import {
  approval,
  cancellation,
  conversation,
  entry,
  finishedTurn,
  message,
  YES,
} from "../../testing/src/store-suite/samples.js";
import { LONG_MS } from "../../testing/src/store-suite/steps.js";
import { describeWith, tempFile, tempSchema } from "./databases.fixture.js";
import { postgresStore, sqliteStore } from "./index.js";

const IDS = ["a", "b\0", "\ud800"];
const USERS = ["ann", "\udc00"];
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const text = fc.string({ unit: fc.constantFrom("a", "%", "\x01", "\ud7ff", "\uffff", "😀"), maxLength: 2 });

/** Arguments for any operation; each takes what it needs. */
const args = fc.record({
  id: fc.constantFrom(...IDS),
  otherId: maybe(fc.constantFrom(...IDS)),
  userId: maybe(fc.constantFrom(...USERS)),
  turn: fc.nat(2),
  count: fc.nat(4),
  flag: fc.boolean(),
  key: text,
  after: maybe(text),
  status: fc.constantFrom("idle", "running", "awaiting_approval"),
});

const turnOf = ({ id, turn }) => `${id}/${turn}`;
const sorted = (records) =>
  records.toSorted((a, b) => (`${a.tenantId} ${a.id}` < `${b.tenantId} ${b.id}` ? -1 : 1));

async function acquire({ store, leases }, a) {
  const grant = await store.leases.acquire(a.id, LONG_MS, a.flag);
  if (typeof grant === "object") leases.set(a.id, grant.lease);
  return grant;
}

function append({ store, leases, step }, a, extra = {}) {
  if (!leases.has(a.id)) return null;
  const turnId = turnOf(a);
  return store.log.append(leases.get(a.id), {
    entries: Array.from({ length: a.count }, (_, n) =>
      entry(step * 10 + n, { turnId, type: `type${n % 2}`, text: a.key }),
    ),
    status: a.status,
    turnId: a.status === "idle" ? null : turnId,
    checkpointSeq: a.count,
    consume: a.flag ? [`send-${turnId}`, `cancel-${turnId}`, turnId] : [],
    approvals:
      a.status === "awaiting_approval" ? [approval(turnId, a.id, { turnId, userId: a.userId ?? null })] : [],
    feed: a.status === "idle" ? [finishedTurn(a.id, turnId)] : [],
    ...extra,
  });
}

const fresh = ({ step }, a, fields) =>
  conversation(a.id, { incarnation: `i${step}`, userId: a.userId ?? null, ...fields });

const operations = {
  create: (side, a) => side.store.conversations.create(fresh(side, a, { parentId: a.otherId ?? null }), []),
  send: (side, a) => side.store.inbox.send(fresh(side, a), message(turnOf(a), a.key), a.count + 1),
  acquire,
  append,
  run: async (side, a) => [await acquire(side, a), await append(side, a)],
  rewind: (side, a) => {
    const childIds = IDS.filter((id) => side.parents.get(id) === a.id);
    return append(side, a, {
      discard: { fromSeq: (side.step - a.count * 5) * 10, turnIds: [turnOf(a)], childIds },
    });
  },
  release: ({ store, leases }, a) => leases.has(a.id) && store.leases.release(leases.get(a.id)),
  renew: ({ store, leases }) => store.leases.renew([...leases.values()], LONG_MS),
  cancel: ({ store }, a) => store.inbox.cancel(cancellation(turnOf(a))),
  answer: ({ store }, a) => store.approvals.answer(turnOf(a), YES),
  remove: async ({ store }, a) => {
    const target = a.count === 0 ? "all" : a.flag && a.userId ? { userId: a.userId } : { id: a.id };
    return (await store.conversations.delete(target)).sort();
  },
  write: async ({ store }, a) => {
    const current = (await store.values.get("p", a.key))?.version;
    const ifVersion = [undefined, null, current][a.turn];
    return store.values.write("p", [
      { key: a.key, value: a.count || undefined, ifVersion, conversationId: a.otherId, userId: a.userId },
      { key: `${a.key}+`, value: a.flag },
    ]);
  },
  scan: ({ store }, a) =>
    store.values.scan("p", { prefix: [...a.key][0], after: a.after, limit: a.count, reverse: a.flag }),
  read: ({ store, step }, a) =>
    store.log.read(a.id, {
      turnId: a.otherId && turnOf(a),
      types: a.userId && ["type1"],
      after: step * a.turn,
      limit: a.count,
      reverse: a.flag,
    }),
  feed: ({ store }, a) =>
    store.feed.read({ userId: a.userId, conversationId: a.otherId, after: null, limit: 999 }),
};

async function everything({ store }) {
  const each = (read) => Promise.all(IDS.map(read));
  return {
    records: await each((id) => store.conversations.get(id)),
    logs: await each((id) => store.log.read(id, {})),
    inboxes: await each((id) => store.inbox.list(id)),
    listed: sorted(await store.conversations.list({})),
    unattended: sorted(await store.conversations.unattended()),
    cancelled: (await store.inbox.cancelled()).sort(),
    approvals: await store.approvals.list({}),
    feed: await store.feed.read({ after: null, limit: 999 }),
    values: await store.values.scan("p", {}),
  };
}

const OPAQUE = new Set(["at", "createdAt", "updatedAt", "cursor", "version"]);

async function observe(action) {
  const outcome = await Promise.resolve(action).catch((error) => ({ code: error.code ?? error.message }));
  return JSON.parse(JSON.stringify({ outcome }, (key, value) => (OPAQUE.has(key) ? typeof value : value)));
}

function matchesMemory(makeStore, numRuns) {
  const name = fc.constantFrom(...Object.keys(operations), "send", "run", "run", "run", "write");
  const script = fc.array(fc.tuple(name, args), { minLength: 20, maxLength: 80, size: "max" });
  const property = fc.asyncProperty(script, async (steps) => {
    const wholes = [memoryStore(), await makeStore()];
    const parts = [null, "north"].map((tenantId) => {
      const parents = new Map();
      const partOf = (whole) => (tenantId ? whole.tenant(tenantId) : whole);
      return wholes.map((whole) => ({ store: partOf(whole), leases: new Map(), parents, step: 0 }));
    });
    await wholes[1].open();
    try {
      for (const [operation, given] of steps) {
        // Each script is played with no tenant and in one, under the same ids, a step at a time.
        for (const [model, real] of parts) {
          real.step = ++model.step;
          const expected = await observe(operations[operation](model, given));
          expect(await observe(operations[operation](real, given))).toEqual(expected);
          for (const id of IDS) model.parents.set(id, (await model.store.conversations.get(id))?.parentId);
          if (model.step % 10 === 0) {
            expect(await observe(everything(real))).toEqual(await observe(everything(model)));
          }
        }
      }
    } finally {
      await wholes[1].close();
    }
  });
  return fc.assert(property, { seed: 2, numRuns: Number(process.env.STORE_RUNS ?? numRuns) });
}

test("SQLite does what the memory store does", () => matchesMemory(() => sqliteStore(tempFile()), 10));

describeWith("TEST_DATABASE_URL", "Postgres", () => {
  test("does what the memory store does", () =>
    matchesMemory(async () => postgresStore(await tempSchema()), 3));
});
