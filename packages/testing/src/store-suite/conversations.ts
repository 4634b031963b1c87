import assert from "node:assert/strict";
import type { ConversationRecord } from "@vellumai/runtime";
import { AWKWARD, conversation, entry, idsOf, message } from "./samples.js";
import { append, begin, type Checks, create, hold, race, tick } from "./steps.js";

export const conversationChecks: Checks = {
  async "a new conversation is idle and has its imported entries"(store) {
    const created = conversation("c", { userId: "ann", metadata: { z: 1, a: [null, true] } });
    assert.equal(await store.conversations.create(created, [entry(1), entry(4)]), true);
    const record = await store.conversations.get("c");
    const createdAt = record?.createdAt ?? 0;
    assert.ok(Math.abs(createdAt - Date.now()) < 3_600_000, "Times are epoch milliseconds.");
    const state = { status: "idle", turnId: null, lastSeq: 4, checkpointSeq: 0 };
    const tenant = record?.tenantId && { tenantId: record.tenantId };
    assert.deepEqual(record, { ...created, ...state, createdAt, updatedAt: createdAt, ...tenant });
    assert.deepEqual(await store.log.read("c", {}), [entry(1), entry(4)]);
    assert.equal(await store.conversations.get("other"), null);
  },

  async "opening twice, or again after closing, keeps everything"(store) {
    await begin(store, "c");
    await store.open();
    await store.close();
    await store.open();
    assert.deepEqual(idsOf(await store.conversations.list({})), ["c"]);
  },

  async "of several creations of one id, one succeeds and the rest change nothing"(store) {
    const results = await race(5, (n) =>
      store.conversations.create(conversation("c", { userId: `u${n}` }), [entry(n + 1)]),
    );
    const winner = results.indexOf(true);
    assert.equal(results.filter(Boolean).length, 1);
    assert.equal((await store.conversations.get("c"))?.userId, `u${winner}`);
    assert.deepEqual(await store.log.read("c", {}), [entry(winner + 1)]);
  },

  async "a child needs its parent"(store) {
    const orphan = create(store, "child", { parentId: "none" });
    await assert.rejects(orphan, { code: "conversation_not_found" });
    assert.equal(await store.conversations.get("child"), null);
  },

  async "ids and user ids are told apart exactly"(store) {
    for (const id of AWKWARD) await begin(store, id, { userId: id });
    for (const id of AWKWARD) {
      const listed = await store.conversations.list({ userId: id });
      assert.deepEqual(
        listed.map((record) => [record.id, record.userId]),
        [[id, id]],
      );
    }
  },

  async "a list has the latest active first, and children only on request"(store) {
    const first = await begin(store, "first", { userId: "ann" });
    await tick();
    await begin(store, "second", { userId: "bob" });
    await begin(store, "child", { userId: "ann", parentId: "first" });
    assert.deepEqual(idsOf(await store.conversations.list({})), ["second", "first"]);
    await tick();
    await append(store, first);
    assert.deepEqual(idsOf(await store.conversations.list({})), ["first", "second"]);
    assert.deepEqual(idsOf(await store.conversations.list({ userId: "ann" })), ["first"]);
    assert.deepEqual(idsOf(await store.conversations.list({ parentId: "first" })), ["child"]);
    assert.deepEqual(await store.conversations.list({ parentId: "first", userId: "bob" }), []);
  },

  async "pages neither skip nor repeat, even among equal times"(store) {
    await race(AWKWARD.length, (n) => create(store, AWKWARD[n] as string));
    const paged: ConversationRecord[] = [];
    for (let page = 0; page < 5; page++) {
      paged.push(...(await store.conversations.list({ limit: 4, after: paged.at(-1) })));
    }
    const expected = paged.toSorted(
      (a, b) => b.updatedAt - a.updatedAt || AWKWARD.indexOf(b.id) - AWKWARD.indexOf(a.id),
    );
    assert.deepEqual(idsOf(paged), idsOf(expected));
    assert.deepEqual(idsOf(paged).sort(), AWKWARD.toSorted());
  },

  async "unattended means work to do and no live lease"(store) {
    const running = { status: "running", turnId: "t1" } as const;
    await append(store, await begin(store, "alive"), running);
    await begin(store, "expired");
    await append(store, await hold(store, "expired", 1, true), running);
    await store.inbox.send(conversation("queued"), message("t2"), 1);
    const commits = {
      released: running,
      idle: {},
      waiting: { status: "awaiting_approval", turnId: "t3" },
      child: running,
    } as const;
    for (const [id, commit] of Object.entries(commits)) {
      const lease = await begin(store, id, { parentId: id === "child" ? "alive" : null });
      await append(store, lease, commit);
      await store.leases.release(lease);
    }
    await tick();
    assert.deepEqual(idsOf(await store.conversations.unattended()).sort(), ["expired", "queued", "released"]);
  },
};
