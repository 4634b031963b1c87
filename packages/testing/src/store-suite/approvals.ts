import assert from "node:assert/strict";
import { approval, idsOf, YES } from "./samples.js";
import { append, begin, type Checks, race } from "./steps.js";

export const approvalChecks: Checks = {
  async "pending approvals are listed oldest first, and filtered"(store) {
    const first = approval("z", "c1", { userId: "ann" });
    const second = approval("m", "c1", { userId: "ann", approver: "finance" });
    const third = approval("a", "c2", { userId: "bob", approver: "finance" });
    await append(store, await begin(store, "c1", { userId: "ann" }), { approvals: [first, second] });
    await append(store, await begin(store, "c2", { userId: "bob" }), { approvals: [third] });
    assert.deepEqual(await store.approvals.list({}), [first, second, third]);
    assert.deepEqual(idsOf(await store.approvals.list({ conversationId: "c2" })), ["a"]);
    assert.deepEqual(idsOf(await store.approvals.list({ userId: "ann" })), ["z", "m"]);
    assert.deepEqual(idsOf(await store.approvals.list({ userId: "ann", approver: "finance" })), ["m"]);
  },

  async "of several answers, one reaches the inbox"(store) {
    const asked = approval("a", "c");
    const lease = await begin(store, "c");
    await append(store, lease, { approvals: [asked] });
    const results = await race(6, (n) => store.approvals.answer("a", { ...YES, by: `p${n}` }));
    assert.deepEqual(
      results.filter((result) => result !== "answered"),
      [asked],
    );
    const answer = { ...YES, by: `p${results.findIndex((result) => result !== "answered")}` };
    assert.deepEqual(await append(store, lease), [{ kind: "answer", id: "a", turnId: "t1", answer }]);
  },

  async "an answered approval can be read, and stays answered if listed again"(store) {
    const lease = await begin(store, "c");
    await append(store, lease, { approvals: [approval("a", "c")] });
    await store.approvals.answer("a", YES);
    await append(store, lease, { approvals: [approval("a", "c")], consume: ["a"] });
    assert.deepEqual(await store.approvals.list({}), []);
    assert.deepEqual(await store.approvals.get("a"), approval("a", "c"));
    assert.equal(await store.approvals.answer("a", YES), "answered");
  },

  async "an unknown approval is missing"(store) {
    assert.equal(await store.approvals.get("a"), null);
    assert.equal(await store.approvals.answer("a", YES), "missing");
  },
};
