import assert from "node:assert/strict";
import type { Suspension } from "@vellumai/plugin-api";
import { approval, idsOf, message, YES } from "./samples.js";
import { append, begin, type Checks, race } from "./steps.js";

const { reason: _, scope: __, approver: ___, rejections: ____, ...place } = approval("s", "c");
const SUSPENSION: Suspension = { ...place, data: { job: 1 }, resolver: "operator", isClient: false };
const RESULT = { outcome: "result", result: "Done", by: null } as const;
const POSTPONED = { outcome: "postponed", by: null } as const;

export const waitingChecks: Checks = {
  async "suspensions and approvals are listed and answered apart"(store) {
    await append(store, await begin(store, "c"), { approvals: [approval("a", "c"), SUSPENSION] });
    assert.deepEqual(await store.suspensions.list({}), [SUSPENSION]);
    assert.deepEqual(await store.suspensions.list({ resolver: "operator" }), [SUSPENSION]);
    assert.deepEqual(await store.suspensions.list({ resolver: "user" }), []);
    assert.deepEqual(idsOf(await store.approvals.list({})), ["a"]);
    assert.equal(await store.approvals.get("s"), null);
    assert.equal(await store.approvals.answer("s", YES), "missing");
    assert.equal(await store.suspensions.answer("a", RESULT), "missing");
    assert.deepEqual(await store.suspensions.answer("s", RESULT), SUSPENSION);
    assert.equal(await store.suspensions.answer("s", POSTPONED, message("t2")), "answered");
  },

  async "a postponed suspension takes one more answer, which follows its message"(store) {
    await append(store, await begin(store, "c"), { approvals: [SUSPENSION] });
    await store.suspensions.answer("s", POSTPONED, message("t2"));
    assert.equal(await store.suspensions.answer("s", POSTPONED, message("t3")), "answered");
    assert.deepEqual(await store.suspensions.list({}), [SUSPENSION]);
    const results = await race(4, () => store.suspensions.answer("s", RESULT));
    assert.deepEqual(
      results.filter((result) => result !== "answered"),
      [{ ...SUSPENSION, turnId: "t2" }],
    );
    assert.deepEqual(await store.inbox.list("c"), [
      { kind: "answer", id: "s", turnId: "t1", answer: POSTPONED },
      message("t2"),
      { kind: "answer", id: "late:s", turnId: "t2", answer: RESULT },
    ]);
  },

  async "timers fall due in order, and each reaches the inbox once"(store) {
    const { incarnation } = await begin(store, "c");
    const add = (turnId: string, at: number | null): Promise<unknown> =>
      store.timers.add({ id: "c", incarnation }, message(turnId), at, at === null ? 1 : 9);
    for (const [turnId, at] of Object.entries({ z: 20, y: 10, x: 20, w: 31 })) await add(turnId, at);
    assert.deepEqual(await add("y", null), { at: 10, item: message("y") });
    assert.deepEqual(idsOf(await store.timers.due(30, 9)), ["send-y", "send-z", "send-x"]);
    await race(4, () => store.timers.fire("c", "send-y"));
    assert.deepEqual(idsOf(await store.timers.due(30, 1)), ["send-z"]);
    assert.deepEqual(await store.inbox.list("c"), [message("y")]);
    assert.deepEqual([await add("y", 10), await add("v", null)], ["duplicate", "full"]);
  },

  async "a conversation keeps at most maxQueued timed messages"(store) {
    const conversation = { id: "c", incarnation: (await begin(store, "c")).incarnation };
    const add = (turnId: string): Promise<unknown> => store.timers.add(conversation, message(turnId), 1, 2);
    assert.deepEqual([await add("x"), await add("y"), await add("z")], ["queued", "queued", "full"]);
    await store.timers.cancel("send-x");
    assert.equal(await add("z"), "queued");
  },

  async "an expiry answers only a call that still waits"(store) {
    const answer = { ...YES, approve: false };
    const timers = ["a", "b"].map((id) => ({
      at: 1,
      item: { kind: "answer", id, turnId: "t1", answer } as const,
    }));
    await append(store, await begin(store, "c"), {
      approvals: [approval("a", "c"), approval("b", "c")],
      timers,
    });
    await store.approvals.answer("a", YES);
    assert.equal(await store.timers.cancel("b"), false);
    assert.deepEqual(idsOf(await store.timers.due(1, 9)), ["b"]);
    for (const id of ["a", "b"]) await store.timers.fire("c", id);
    assert.deepEqual(await store.inbox.list("c"), [{ ...timers[0]?.item, answer: YES }, timers[1]?.item]);
    assert.deepEqual([await store.approvals.list({}), await store.timers.due(1, 9)], [[], []]);
  },

  async "a timer can be cancelled, and goes with its conversation, which it never brings back"(store) {
    const conversation = { id: "c", incarnation: (await begin(store, "c")).incarnation };
    for (const turnId of ["a", "b"]) await store.timers.add(conversation, message(turnId), 1, 9);
    assert.equal(await store.timers.cancel("send-a", "other"), false);
    assert.equal(await store.timers.cancel("send-a"), true);
    const dueAt = (id: string): Promise<number | null> => store.timers.dueAt("c", id);
    assert.deepEqual([await dueAt("send-a"), await dueAt("send-b")], [null, 1]);
    assert.deepEqual(idsOf(await store.timers.due(1, 9)), ["send-b"]);
    await store.conversations.delete({ id: "c" });
    await begin(store, "c");
    assert.equal(await store.timers.add(conversation, message("c"), null, 9), "missing");
    assert.deepEqual(await store.timers.due(1, 9), []);
  },
};
