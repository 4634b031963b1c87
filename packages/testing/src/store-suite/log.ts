import assert from "node:assert/strict";
import type { LogQuery } from "@vellumai/runtime";
import { AWKWARD, approval, conversation, entry, finishedTurn, idsOf, message, outline } from "./samples.js";
import { append, begin, type Checks, hold, LONG_MS, readFeed } from "./steps.js";

export const logChecks: Checks = {
  async "an append sets the conversation's state"(store) {
    const lease = await begin(store, "c");
    await append(store, lease, { entries: [entry(2), entry(5)] });
    await append(store, lease, { status: "running", turnId: "t1", checkpointSeq: 2 });
    const record = await store.conversations.get("c");
    assert.deepEqual(
      [record?.status, record?.turnId, record?.lastSeq, record?.checkpointSeq],
      ["running", "t1", 5, 2],
    );
  },

  async "entries come back byte for byte, with their keys in order"(store) {
    const fields = { z: AWKWARD, a: { y: 1e21, b: 0.1 }, "\0": null, ...JSON.parse('{"__proto__":1}') };
    const entries = [entry(1, fields), entry(2, { text: "é😀\n".repeat(300_000) })];
    await append(store, await begin(store, "c"), { entries });
    assert.ok(JSON.stringify(await store.log.read("c", {})) === JSON.stringify(entries));
  },

  async "one append may have many entries"(store) {
    const entries = Array.from({ length: 7003 }, (_, n) => entry(n + 1));
    await append(store, await begin(store, "c"), { entries });
    assert.deepEqual(await store.log.read("c", {}), entries);
  },

  async "reads filter before they limit"(store) {
    const entries = [1, 2, 3, 4, 5, 6].map((seq) =>
      entry(seq, { turnId: seq <= 3 ? "t1" : "t2", type: seq % 2 ? "odd" : "even" }),
    );
    await append(store, await begin(store, "c"), { entries });
    await append(store, await begin(store, "other"), { entries: [entry(7)] });
    const cases: [LogQuery, number[]][] = [
      [{ after: 4 }, [5, 6]],
      [{ after: 1, before: 4 }, [2, 3]],
      [{ before: 0 }, []],
      [{ turnId: "t2", limit: 2 }, [4, 5]],
      [{ turnId: "none" }, []],
      [{ types: ["odd"], reverse: true, limit: 2 }, [5, 3]],
      [{ types: ["odd", "even"], turnId: "t1", reverse: true }, [3, 2, 1]],
      [{ types: [] }, []],
      [{ limit: 0 }, []],
    ];
    for (const [query, expected] of cases) {
      const found = await store.log.read("c", query);
      assert.deepEqual({ query, seqs: found.map(({ seq }) => seq) }, { query, seqs: expected });
    }
    assert.deepEqual(await store.log.read("unknown", {}), []);
  },

  async "an append without the lease changes nothing"(store) {
    const lost = await begin(store, "c");
    await store.inbox.send(conversation("c"), message("t1"), 1);
    await hold(store, "c", LONG_MS, true);
    const before = await store.conversations.get("c");
    const commit = {
      entries: [entry(1)],
      consume: ["send-t1"],
      approvals: [approval("a", "c")],
      feed: [finishedTurn("c", "t1")],
    };
    await assert.rejects(append(store, lost, { ...commit, status: "running" }), { code: "lease_lost" });
    assert.deepEqual(await store.conversations.get("c"), before);
    assert.deepEqual(await store.inbox.list("c"), [message("t1")]);
    assert.deepEqual(
      [await store.log.read("c", {}), await store.approvals.list({}), await readFeed(store)],
      [[], [], []],
    );
  },

  async "a discard erases the undone turns and nothing else"(store) {
    const lease = await begin(store, "c");
    for (const [index, turnId] of ["t1", "t2"].entries()) {
      await begin(store, `child-${turnId}`, { parentId: "c" });
      await append(store, lease, {
        entries: [entry(index + 1, { turnId })],
        approvals: [approval(`a-${turnId}`, "c", { turnId })],
        feed: [finishedTurn("c", turnId)],
      });
    }
    await append(store, lease, {
      discard: { fromSeq: 2, turnIds: ["t2"], childIds: ["child-t2"] },
      entries: [entry(3, { turnId: "t3" })],
      feed: [{ type: "conversation_rewound", at: 1, conversationId: "c", turnIds: ["t2"] }],
    });
    assert.deepEqual(await store.log.read("c", {}), [entry(1), entry(3, { turnId: "t3" })]);
    assert.deepEqual(idsOf(await store.approvals.list({})), ["a-t1"]);
    assert.deepEqual(idsOf(await store.conversations.list({ parentId: "c" })), ["child-t1"]);
    assert.deepEqual(outline(await readFeed(store)), ["t1", "conversation_rewound c"]);
    assert.equal(await store.inbox.send(conversation("c"), message("t2"), 1), "queued");
  },
};
