import assert from "node:assert/strict";
import type { SendItem } from "@vellumai/runtime";
import { cancellation, conversation, entry, message } from "./samples.js";
import { append, begin, type Checks, hold, race } from "./steps.js";

export const inboxChecks: Checks = {
  async "sends that are not awaited create one conversation and keep their order"(store) {
    const outcomes = await race(12, (n) =>
      store.inbox.send(conversation("c", { metadata: { n } }), message(`t${n}`), 99),
    );
    assert.deepEqual(new Set(outcomes), new Set(["queued"]));
    assert.deepEqual(
      await store.inbox.list("c"),
      outcomes.map((_, n) => message(`t${n}`)),
    );
    assert.deepEqual((await store.conversations.get("c"))?.metadata, { n: 0 });
    assert.deepEqual(await store.inbox.list("unknown"), []);
  },

  async "a send is refused as foreign, then as a duplicate, then as one too many"(store) {
    const ann = conversation("c", { userId: "ann" });
    await store.conversations.create(ann, [entry(1, { turnId: "logged" })]);
    const child = conversation("child", { userId: "ann", parentId: "c" });
    await store.conversations.create(child, []);
    assert.equal(await store.inbox.send(ann, message("t1"), 1), "queued");
    for (const stranger of [
      { ...ann, userId: "bob" },
      { ...ann, userId: null },
      { ...child, parentId: null },
    ]) {
      assert.equal(await store.inbox.send(stranger, message("t1"), 1), "foreign");
    }
    assert.equal(await store.inbox.send(ann, message("t1"), 1), "duplicate");
    assert.equal(await store.inbox.send(ann, message("logged"), 1), "duplicate");
    assert.equal(await store.inbox.send(ann, message("t2"), 1), "full");
    assert.deepEqual(await store.inbox.list("c"), [message("t1")]);
  },

  async "an append consumes items and gives the rest"(store) {
    for (const turnId of ["t1", "t2"]) await store.inbox.send(conversation("c"), message(turnId), 9);
    const lease = await hold(store, "c");
    assert.deepEqual(await append(store, lease, { consume: ["send-t1", "unknown"] }), [message("t2")]);
    assert.deepEqual(await append(store, lease, { consume: ["send-t2"] }), []);
    await store.inbox.send(conversation("c"), message("t3"), 9);
    assert.deepEqual(await append(store, lease), [message("t3")]);
  },

  async "a long inbox stays exact as items come and go, even under the same ids"(store) {
    const lease = await begin(store, "c");
    let expected: SendItem[] = [];
    for (let round = 0; round < 40; round++) {
      const item = message(`t${round % 7}`, `Round ${round}. `.repeat(400));
      const consume = round % 3 === 0 ? [item.id, `send-t${round % 5}`] : [item.id];
      expected = expected.filter(({ id }) => !consume.includes(id));
      assert.deepEqual(await append(store, lease, { consume }), expected);
      await store.inbox.send(conversation("c"), item, 9);
      expected.push(item);
      assert.deepEqual(await store.inbox.list("c"), expected);
    }
  },

  async "a repeated send is a duplicate even while the first is being consumed"(store) {
    const lease = await begin(store, "c");
    for (let seq = 1; seq <= 10; seq++) {
      const item = message(`t${seq}`);
      await store.inbox.send(conversation("c"), item, 9);
      const consuming = append(store, lease, {
        consume: [item.id],
        entries: [entry(seq, { turnId: item.turnId })],
      });
      assert.equal(await store.inbox.send(conversation("c"), item, 9), "duplicate");
      await consuming;
    }
  },

  async "a cancellation finds a queued or unfinished turn, and no other"(store) {
    const lease = await begin(store, "running");
    await append(store, lease, { status: "running", turnId: "t1", entries: [entry(1, { turnId: "over" })] });
    await append(store, await begin(store, "child", { parentId: "running" }), {
      status: "running",
      turnId: "inner",
    });
    await store.inbox.send(conversation("queued"), message("t2"), 9);
    for (const turnId of ["over", "inner", "unknown"]) {
      assert.equal(await store.inbox.cancel(cancellation(turnId)), null);
    }
    assert.deepEqual(await store.inbox.cancelled(), []);

    for (const turnId of ["t1", "t1"]) {
      assert.equal(await store.inbox.cancel(cancellation(turnId)), "running");
    }
    for (const _ of ["once", "again"]) assert.equal(await store.inbox.cancel(cancellation("t2")), "queued");
    assert.deepEqual(await store.inbox.list("queued"), [message("t2"), cancellation("t2")]);
    assert.equal(await store.inbox.send(conversation("queued"), message("t3"), 2), "queued");
    assert.deepEqual((await store.inbox.cancelled()).toSorted(), ["queued", "running"]);
    await append(store, lease, { consume: ["cancel-t1"] });
    assert.deepEqual(await store.inbox.cancelled(), ["queued"]);
  },
};
