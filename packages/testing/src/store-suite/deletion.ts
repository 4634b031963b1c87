import assert from "node:assert/strict";
import { hash } from "node:crypto";
import type { Store } from "@vellumai/runtime";
import {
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

/** A conversation with one of everything. */
async function populate(store: Store, id: string, userId: string): Promise<void> {
  const lease = await begin(store, id, { userId });
  await begin(store, `${id}/child`, { userId, parentId: id });
  await begin(store, `${id}/grandchild`, { userId, parentId: `${id}/child` });
  await append(store, lease, {
    entries: [entry(1)],
    approvals: [approval(id, id, { userId })],
    feed: [finishedTurn(id, `turn of ${id}`, userId)],
  });
  await store.inbox.send(conversation(id, { userId }), message(id), 9);
  await store.inbox.cancel(cancellation(id));
  await store.values.write("p", [
    { key: id, value: 1, conversationId: `${id}/grandchild` },
    { key: userId, value: 1, userId },
  ]);
}

async function keysOf(store: Store): Promise<string[]> {
  return (await store.values.scan("p", {})).map(({ key }) => key);
}

export const deletionChecks: Checks = {
  async "a conversation goes with all that hangs on it"(store) {
    await populate(store, "c1", "ann");
    await populate(store, "c2", "ann");
    const deleted = await store.conversations.delete({ id: "c1" });
    assert.deepEqual(deleted.sort(), ["c1", "c1/child", "c1/grandchild"]);
    assert.deepEqual(await store.conversations.delete({ id: "c1" }), []);
    assert.equal(await store.conversations.get("c1/grandchild"), null);
    assert.deepEqual([await store.log.read("c1", {}), await store.inbox.list("c1")], [[], []]);
    assert.deepEqual(await store.inbox.cancelled(), ["c2"]);
    assert.deepEqual(idsOf(await store.approvals.list({})), ["c2"]);
    assert.equal(await store.approvals.answer("c1", YES), "missing");
    assert.deepEqual(await keysOf(store), ["ann", "c2"]);
    const feed = await readFeed(store, { userId: "ann" });
    assert.deepEqual(outline(feed), ["turn of c2", "conversation_deleted c1"]);
  },

  async "an erased user's data goes, and only a read that names them finds their entries"(store) {
    await populate(store, "c1", "ann");
    await populate(store, "c2", "bob");
    assert.equal((await store.conversations.delete({ userId: "ann" })).length, 3);
    assert.deepEqual(await keysOf(store), ["bob", "c2"]);
    assert.deepEqual(outline(await readFeed(store, { userId: "ann" })), ["user_erased"]);
    assert.deepEqual(outline(await readFeed(store, { userId: "bob" })), ["turn of c2"]);
    assert.doesNotMatch(JSON.stringify(await readFeed(store)), /"ann"/);
  },

  async "of an erased user's conversations, earlier deletions included, only digests of the ids stay"(store) {
    await populate(store, "ann-1", "ann");
    await populate(store, "ann-2", "ann");
    await store.conversations.delete({ id: "ann-1" });
    await store.conversations.delete({ userId: "ann" });
    const [erasure, ...rest] = await readFeed(store);
    assert.deepEqual(rest, []);
    assert.doesNotMatch(JSON.stringify(erasure), /ann/);
    const digests = ["ann-1", "ann-2"].map((id) => hash("sha256", id)).sort();
    assert.deepEqual(erasure?.type === "user_erased" && erasure.conversationDigests, digests);
  },

  async "many conversations are erased as wholly as a few"(store) {
    const names = Array.from({ length: 60 }, (_, index) => `c${index}`);
    await Promise.all(
      names.flatMap((id) => [populate(store, `ann-${id}`, "ann"), create(store, id, { userId: "bob" })]),
    );
    const erased = await store.conversations.delete({ userId: "ann" });
    assert.deepEqual([erased.length, new Set(erased).size, await keysOf(store)], [180, 180, []]);
    assert.deepEqual(outline(await readFeed(store)), ["user_erased"]);
    assert.deepEqual((await store.conversations.delete("all")).sort(), names.sort());
  },

  async "a deletion that names an incarnation spares any other"(store) {
    await begin(store, "c", { incarnation: "new" });
    assert.deepEqual(await store.conversations.delete({ id: "c", incarnation: "old" }), []);
    assert.deepEqual(await store.conversations.delete({ id: "c", incarnation: "new" }), ["c"]);
  },

  async "nothing can be tied to an erased user until they come back"(store) {
    const write = (): Promise<boolean> => store.values.write("p", [{ key: "k", value: 1, userId: "ann" }]);
    await begin(store, "taken");
    await store.conversations.delete({ userId: "ann" });
    await create(store, "taken", { userId: "ann" });
    await assert.rejects(write(), { code: "owner_gone" });
    await store.inbox.send(conversation("c", { userId: "ann" }), message("t1"), 1);
    assert.equal(await write(), true);
  },

  async "clearing leaves the values that are tied only to a user"(store) {
    await populate(store, "c1", "ann");
    await populate(store, "c2", "bob");
    assert.equal((await store.conversations.delete("all")).length, 6);
    assert.deepEqual(await store.conversations.list({}), []);
    assert.deepEqual(await keysOf(store), ["ann", "bob"]);
    assert.deepEqual(outline(await readFeed(store, { userId: "bob" })), ["conversation_deleted c2"]);
  },

  async "a write replaces a key's ties"(store) {
    await populate(store, "c", "ann");
    await store.values.write("p", [
      { key: "ann", value: 2 },
      { key: "c", value: 2 },
    ]);
    await store.conversations.delete({ userId: "ann" });
    assert.deepEqual(await keysOf(store), ["ann", "c"]);
  },

  async "writes that race an erasure leave nothing behind"(store) {
    for (let round = 0; round < 8; round++) {
      const userId = `u${round}`;
      const lease = await begin(store, "c", { userId });
      const calls: (() => Promise<unknown>)[] = [
        () => store.values.write("p", [{ key: "a", value: 1, conversationId: "c" }]),
        () => store.values.write("p", [{ key: "b", value: 1, userId }]),
        () => create(store, "child", { parentId: "c" }),
        () => append(store, lease, { feed: [finishedTurn("c", "late", userId)] }),
      ];
      calls.splice(round % 5, 0, () => store.conversations.delete({ userId }));
      for (const result of await Promise.allSettled(calls.map((call) => call()))) {
        if (result.status === "rejected") {
          assert.match(result.reason.code, /^(owner_gone|conversation_not_found|lease_lost)$/);
        }
      }
      assert.deepEqual([await keysOf(store), await store.conversations.get("child")], [[], null]);
      assert.ok(!outline(await readFeed(store)).includes("late"));
    }
  },
};
