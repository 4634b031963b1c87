import assert from "node:assert/strict";
import { conversation, entry, message } from "./samples.js";
import { append, begin, type Checks, create, hold, LONG_MS, race, tick } from "./steps.js";

export const leaseChecks: Checks = {
  async "a grant has the conversation and its inbox"(store) {
    assert.equal(await store.leases.acquire("c", LONG_MS), "missing");
    await store.inbox.send(conversation("c"), message("t1"), 1);
    const grant = await store.leases.acquire("c", LONG_MS);
    assert.ok(typeof grant === "object");
    assert.deepEqual(grant.conversation, await store.conversations.get("c"));
    assert.deepEqual(grant.inbox, [message("t1")]);
    assert.equal(grant.lease.incarnation, grant.conversation.incarnation);
  },

  async "of several callers, one gets the lease"(store) {
    await create(store, "c");
    const grants = await race(6, () => store.leases.acquire("c", LONG_MS));
    assert.equal(grants.filter((grant) => grant === "busy").length, 5);
  },

  async "an expired lease is good until it is taken over"(store) {
    await create(store, "c");
    const late = await hold(store, "c", 1);
    await tick();
    await append(store, late, { entries: [entry(1)] });
    const next = await hold(store, "c");
    assert.ok(next.epoch > late.epoch);
    await assert.rejects(append(store, late, { entries: [entry(2)] }), { code: "lease_lost" });
    assert.deepEqual(await store.log.read("c", {}), [entry(1)]);
  },

  async "a forced takeover leaves the old holder nothing, not even release"(store) {
    const old = await begin(store, "c");
    const next = await hold(store, "c", LONG_MS, true);
    await store.leases.release(old);
    assert.equal(await store.leases.acquire("c", LONG_MS), "busy");
    assert.deepEqual(await store.leases.renew([old, next], LONG_MS), [old]);
  },

  async "renewal keeps others out"(store) {
    await create(store, "c");
    const lease = await hold(store, "c", 1);
    assert.deepEqual(await store.leases.renew([lease], LONG_MS), []);
    await tick();
    assert.equal(await store.leases.acquire("c", LONG_MS), "busy");
    assert.deepEqual(await store.leases.renew([], LONG_MS), []);
  },

  async "a released lease is dead, and the conversation is free"(store) {
    const lease = await begin(store, "c");
    await store.leases.release(lease);
    assert.deepEqual(await store.leases.renew([lease], LONG_MS), [lease]);
    await assert.rejects(append(store, lease), { code: "lease_lost" });
    await hold(store, "c");
  },

  async "a lease is no good on a new conversation with the same id"(store) {
    const old = await begin(store, "c");
    await store.conversations.delete({ id: "c" });
    await begin(store, "c");
    await assert.rejects(append(store, old, { entries: [entry(1)] }), { code: "lease_lost" });
    assert.deepEqual(await store.leases.renew([old], LONG_MS), [old]);
  },
};
