import assert from "node:assert/strict";
import type { Store } from "@vellumai/runtime";
import {
  AWKWARD,
  approval,
  cancellation,
  conversation,
  entry,
  finishedTurn,
  idsOf,
  message,
  outline,
  YES,
} from "./samples.js";
import { append, begin, type Checks, create, readFeed } from "./steps.js";

function partOf(store: Store, tenantId: string): Store {
  assert.ok(store.tenant, "The store has no `tenant` method.");
  return store.tenant(tenantId);
}

/** Stores one of everything, under ids that are the same each time. */
async function fill(store: Store, text: string): Promise<void> {
  const [userId, metadata] = ["ann", { topic: "x" }];
  const lease = await begin(store, "c", { userId, metadata });
  await create(store, "child", { userId, parentId: "c" });
  await append(store, lease, {
    entries: [entry(1, { text })],
    status: "running",
    turnId: "t1",
    approvals: [approval("a", "c", { userId, reason: text })],
    timers: [{ at: 1, item: message("t3", text) }],
    feed: [finishedTurn("c", "t0", userId)],
  });
  await store.inbox.send(conversation("c", { userId }), message("t2", text), 9);
  await store.values.write("p", [
    { key: "free", value: text },
    { key: "tied", value: text, conversationId: "c" },
    { key: "bob's", value: text, userId: "bob" },
  ]);
}

function readAll(store: Store): Promise<unknown[]> {
  const { conversations, approvals } = store;
  const queries = [{}, { userId: "ann" }, { conversationId: "c" }];
  return Promise.all([
    ...[{}, { userId: "ann" }, { parentId: "c" }].map((query) => conversations.list(query)),
    conversations.list({ metadata: { topic: "x" } }),
    ...queries.map((query) => approvals.list(query)),
    ...queries.map((query) => readFeed(store, query)),
    conversations.get("c"),
    approvals.get("a"),
    store.log.read("c", {}),
    store.inbox.list("c"),
    store.tenant ? null : store.inbox.cancelled(),
    store.feed.head(),
    store.values.scan("p", {}),
  ]);
}

export const tenantChecks: Checks = {
  async "the whole store lists every tenant's due timers, and each fires only in its own"(store) {
    const [north, south] = [partOf(store, "north"), partOf(store, "south")];
    for (const part of [north, south]) await fill(part, "text");
    assert.equal(await store.timers.cancel("send-t3"), false);
    assert.deepEqual(
      [await store.timers.dueAt("c", "send-t3"), await north.timers.dueAt("c", "send-t3")],
      [null, 1],
    );
    await north.timers.fire("c", "send-t3");
    assert.deepEqual(await north.timers.due(1, 9), []);
    assert.deepEqual(await store.timers.due(1, 9), [
      { tenantId: "south", conversationId: "c", id: "send-t3", at: 1 },
    ]);
    assert.deepEqual(idsOf(await south.inbox.list("c")), ["send-t2"]);
  },

  async "nothing that one does shows in another, or where there is no tenant"(store) {
    const [north, south, empty] = [partOf(store, "north"), partOf(store, "north\0"), partOf(store, "nort")];
    const readOthers = (): Promise<unknown> => Promise.all([store, south, empty].map(readAll));
    const blank = await readAll(empty);
    for (const part of [store, south]) await fill(part, "theirs");
    const before = await readOthers();
    assert.deepEqual(await readAll(north), blank);
    assert.equal(await north.inbox.cancel(cancellation("t1")), null);
    assert.equal(await north.approvals.answer("a", YES), "missing");

    for (const target of [{ id: "c" }, { userId: "ann" }, "all", "everything"] as const) {
      await fill(north, "ours");
      assert.equal(await north.inbox.cancel(cancellation("t1")), "c");
      assert.equal(typeof (await north.approvals.answer("a", YES)), "object");
      await north.conversations.update("c", { topic: "y" });
      assert.deepEqual(await readOthers(), before);
      assert.deepEqual((await north.conversations.delete(target)).sort(), ["c", "child"]);
      assert.deepEqual(await readOthers(), before);
    }
    assert.equal(await south.values.write("p", [{ key: "k", value: 1, userId: "ann" }]), true);
  },

  async "ids of any spelling stay apart"(store) {
    const pairs = AWKWARD.slice(0, 5).flatMap((id): [string, string][] => [
      [id, "x"],
      ["x", id],
      [`x${id}`, "x"],
    ]);
    for (const [tenantId, id] of pairs) {
      assert.equal(await create(partOf(store, tenantId), id), true);
      const record = await partOf(store, tenantId).conversations.get(id);
      assert.deepEqual([record?.tenantId, record?.id], [tenantId, id]);
    }
    assert.deepEqual(await store.conversations.list({}), []);
  },

  async "cursors say nothing of other tenants"(store) {
    const cursorsOf = async (tenantId: string, between?: Store): Promise<string[]> => {
      const part = partOf(store, tenantId);
      const lease = await begin(part, "c");
      await append(part, lease, { feed: [finishedTurn("c", "t1")] });
      if (between) await fill(between, "more");
      await append(part, lease, { feed: [finishedTurn("c", "t2"), finishedTurn("c", "t3")] });
      const cursors = (await readFeed(part)).map(({ cursor }) => cursor);
      await part.conversations.delete("all");
      assert.deepEqual(outline(await readFeed(part, { after: cursors[2] })), ["conversation_deleted c"]);
      return cursors;
    };
    assert.deepEqual(await cursorsOf("north", store), await cursorsOf("south"));
  },

  async "the whole store finds every tenant's unattended work and cancellations"(store) {
    for (const part of [store, partOf(store, "north"), partOf(store, "south")]) {
      await part.inbox.send(conversation("c"), message("t1"), 9);
    }
    const tenantsOf = async (part: Store): Promise<string[]> =>
      (await part.conversations.unattended()).map(({ tenantId }) => tenantId ?? "").sort();
    await partOf(store, "south").inbox.cancel(cancellation("t1"));
    assert.deepEqual(await store.inbox.cancelled(), ["c"]);
    assert.deepEqual(await tenantsOf(store), ["", "north", "south"]);
    assert.deepEqual(await tenantsOf(partOf(store, "north")), ["north"]);
  },

  async "erasing everything leaves only word of each user's erasure"(store) {
    const north = partOf(store, "north");
    await fill(north, "ours");
    await north.conversations.delete("everything");
    assert.deepEqual(idsOf(await north.conversations.list({})), []);
    assert.deepEqual(await north.values.scan("p", {}), []);
    assert.deepEqual(outline(await readFeed(north)), ["user_erased", "user_erased"]);
    assert.deepEqual(outline(await readFeed(north, { userId: "bob" })), ["user_erased"]);
  },
};
