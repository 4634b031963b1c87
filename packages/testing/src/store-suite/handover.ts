import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { LeaseGrant, Store } from "@vellumai/runtime";
import { conversation, idsOf, message } from "./samples.js";
import { append, begin, type Checks, hold, LONG_MS, race, tick } from "./steps.js";

const send = (store: Store, turnId: string, leaseMs?: number): Promise<string | LeaseGrant> =>
  store.inbox.send(conversation("c"), message(turnId), 99, leaseMs);

/** How the inbox and the lease change together. */
export const handoverChecks: Checks = {
  async "of the sends that race for a free lease, one gets it"(store) {
    await send(store, "first");
    const outcomes = await race(6, (index) => send(store, `t${index}`, LONG_MS));
    const [grant, ...others] = outcomes.filter((outcome) => typeof outcome === "object");
    assert.ok(grant && others.length === 0);
    assert.deepEqual([grant.inbox.length, grant.inbox[0]?.turnId, grant.isTakeover], [2, "first", false]);
    assert.equal((await append(store, grant.lease)).length, 7);
  },

  async "a send that is refused takes no lease"(store) {
    await send(store, "t");
    assert.equal(await send(store, "t", LONG_MS), "duplicate");
    await hold(store, "c");
  },

  async "an expired lease is not taken by a send, and its next grant is a takeover"(store) {
    await send(store, "t1", 1);
    await tick();
    assert.equal(await send(store, "t2", LONG_MS), "queued");
    const taken = (await store.leases.acquire("c", LONG_MS)) as LeaseGrant;
    await store.leases.release(taken.lease);
    const next = (await store.leases.acquire("c", LONG_MS)) as LeaseGrant;
    assert.deepEqual([taken.isTakeover, next.isTakeover], [true, false]);
  },

  async "an append gives only the items that its holder has not seen"(store) {
    const lease = await begin(store, "c");
    for (const turnId of ["a", "b", "c"]) await send(store, turnId);
    assert.deepEqual(idsOf(await append(store, lease, { consume: ["send-a"], knownItems: 1 })), ["send-c"]);
    assert.deepEqual(await append(store, lease, { knownItems: 2 }), []);
    assert.deepEqual(idsOf(await append(store, lease, { knownItems: 2, enqueue: message("d") })), ["send-d"]);
    assert.deepEqual(idsOf(await store.inbox.list("c", 1)), ["send-c", "send-d"]);
  },

  async "an append releases the lease only if it leaves the inbox empty"(store) {
    const lease = await begin(store, "c");
    await send(store, "a");
    await append(store, lease, { release: true });
    assert.equal(await store.leases.acquire("c", LONG_MS), "busy");
    await append(store, lease, { release: true, consume: ["send-a"] });
    await append(store, await hold(store, "c"), { release: true });
    await hold(store, "c");
  },

  async "a send that races a releasing append is seen by the holder, or finds the lease free"(store) {
    await store.leases.release(await begin(store, "c"));
    for (let round = 0; round < 10; round++) {
      const lease = await hold(store, "c", LONG_MS, true);
      await append(store, lease, { consume: idsOf(await store.inbox.list("c")) });
      const early = round % 2 === 0 ? send(store, `t${round}`, LONG_MS) : undefined;
      const [news, outcome] = await Promise.all([
        append(store, lease, { release: true }),
        early ?? send(store, `t${round}`, LONG_MS),
      ]);
      assert.equal(news.length, outcome === "queued" ? 1 : 0);
    }
  },

  async "work is unattended for as long as it has waited"(store) {
    await send(store, "t");
    await sleep(20);
    assert.deepEqual(idsOf(await store.conversations.unattended(10)), ["c"]);
    assert.deepEqual(await store.conversations.unattended(LONG_MS), []);
  },

  async "a lease counts as held while its turn runs"(store) {
    const lease = await begin(store, "c");
    await append(store, lease, { status: "running", turnId: "t" });
    assert.equal(await store.leases.isAnyHeld(), true);
    await store.leases.release(lease);
    assert.equal(await store.leases.isAnyHeld(), false);
  },
};
