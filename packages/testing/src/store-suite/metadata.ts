import assert from "node:assert/strict";
import type { ConversationQuery, Store } from "@vellumai/runtime";
import { AWKWARD, type Checks, conversation, idsOf, message, race } from "./samples.js";

async function find(
  store: Store,
  metadata: ConversationQuery["metadata"],
  userId?: string,
): Promise<string[]> {
  return idsOf(await store.conversations.list({ metadata, userId })).sort();
}

export const metadataChecks: Checks = {
  async "a filter needs every key, with the same type and value"(store) {
    await store.conversations.create(conversation("a", { metadata: { tenant: "x", n: 1, open: true } }), []);
    await store.inbox.send(
      conversation("b", { userId: "bob", metadata: { tenant: "x", n: "1" } }),
      message("t"),
      1,
    );
    await store.conversations.create(conversation("c", { metadata: { inner: { tenant: "x" } } }), []);
    assert.deepEqual(await find(store, { tenant: "x" }), ["a", "b"]);
    assert.deepEqual(await find(store, { tenant: "x" }, "bob"), ["b"]);
    assert.deepEqual(await find(store, { tenant: "x", n: 1 }), ["a"]);
    assert.deepEqual(await find(store, { open: false }), []);
    assert.deepEqual(await find(store, {}), ["a", "b", "c"]);
  },

  async "awkward and long values are told apart"(store) {
    const values = [...AWKWARD, `${"x".repeat(20_000)}a`, `${"x".repeat(20_000)}b`];
    for (const [index, value] of values.entries()) {
      await store.conversations.create(conversation(`c${index}`, { metadata: { value } }), []);
    }
    for (const [index, value] of values.entries())
      assert.deepEqual(await find(store, { value }), [`c${index}`]);
  },

  async "an update sets keys, removes null ones, and changes what is found"(store) {
    const metadata = { kept: null, title: "Old", gone: 1 };
    await store.conversations.create(conversation("c", { metadata, incarnation: "i" }), []);
    const updated = await store.conversations.update("c", { title: "New", gone: null }, "i");
    assert.deepEqual(updated?.metadata, { kept: null, title: "New" });
    assert.deepEqual(await store.conversations.get("c"), updated);
    assert.deepEqual([await find(store, { title: "Old" }), await find(store, { title: "New" })], [[], ["c"]]);
    assert.equal(await store.conversations.update("c", { title: "Other" }, "earlier"), null);
    assert.equal(await store.conversations.update("missing", {}), null);
  },

  async "updates that race all take effect"(store) {
    await store.conversations.create(conversation("c"), []);
    await race(8, (index) => store.conversations.update("c", { [`key${index}`]: index }));
    assert.equal(Object.keys((await store.conversations.get("c"))?.metadata ?? {}).length, 8);
  },

  async "a new conversation is not found by the metadata of a deleted one"(store) {
    await store.conversations.create(conversation("c", { metadata: { tenant: "x" } }), []);
    await store.conversations.delete({ id: "c" });
    await store.conversations.create(conversation("c"), []);
    assert.deepEqual(await find(store, { tenant: "x" }), []);
  },
};
