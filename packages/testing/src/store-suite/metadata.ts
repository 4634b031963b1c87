import assert from "node:assert/strict";
import type { ConversationQuery, Store } from "@vellumai/runtime";
import { AWKWARD, conversation, idsOf, message } from "./samples.js";
import { type Checks, create, race } from "./steps.js";

type Metadata = ConversationQuery["metadata"];

async function find(store: Store, metadata: Metadata, userId?: string): Promise<string[]> {
  return idsOf(await store.conversations.list({ metadata, userId })).sort();
}

export const metadataChecks: Checks = {
  async "a filter needs every key, with the same type and value"(store) {
    await create(store, "a", { metadata: { tenant: "x", n: 1, open: true } });
    await store.inbox.send(
      conversation("b", { userId: "bob", metadata: { tenant: "x", n: "1" } }),
      message("t"),
      1,
    );
    await create(store, "c", { metadata: { inner: { tenant: "x" } } });
    assert.deepEqual(await find(store, { tenant: "x" }), ["a", "b"]);
    assert.deepEqual(await find(store, { tenant: "x" }, "bob"), ["b"]);
    assert.deepEqual(await find(store, { tenant: "x", n: 1 }), ["a"]);
    assert.deepEqual(await find(store, { open: false }), []);
    assert.deepEqual(await find(store, {}), ["a", "b", "c"]);
  },

  async "awkward and long values are told apart"(store) {
    const values = [...AWKWARD, `${"x".repeat(20_000)}a`, `${"x".repeat(20_000)}b`];
    for (const [index, value] of values.entries()) {
      await create(store, `c${index}`, { metadata: { value } });
    }
    for (const [index, value] of values.entries())
      assert.deepEqual(await find(store, { value }), [`c${index}`]);
  },

  async "an update sets keys, removes null ones, and changes what is found"(store) {
    const metadata = { kept: null, title: "Old", gone: 1 };
    await create(store, "c", { metadata, incarnation: "i" });
    const updated = await store.conversations.update("c", { title: "New", gone: null }, "i");
    assert.deepEqual(updated?.metadata, { kept: null, title: "New" });
    assert.deepEqual(await store.conversations.get("c"), updated);
    assert.deepEqual([await find(store, { title: "Old" }), await find(store, { title: "New" })], [[], ["c"]]);
    assert.equal(await store.conversations.update("c", { title: "Other" }, "earlier"), null);
    assert.equal(await store.conversations.update("missing", {}), null);
  },

  async "updates that race all take effect"(store) {
    await create(store, "c");
    await race(8, (index) => store.conversations.update("c", { [`key${index}`]: index }));
    assert.equal(Object.keys((await store.conversations.get("c"))?.metadata ?? {}).length, 8);
  },

  async "a new conversation is not found by the metadata of a deleted one"(store) {
    await create(store, "c", { metadata: { tenant: "x" } });
    await store.conversations.delete({ id: "c" });
    await create(store, "c");
    assert.deepEqual(await find(store, { tenant: "x" }), []);
  },
};
