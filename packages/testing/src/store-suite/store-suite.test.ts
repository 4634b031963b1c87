import { memoryStore } from "@vellumai/runtime";
import { describe, expect, test } from "vitest";
import { storeChecks, tenantStoreChecks } from "./index.js";

describe("the memory store", () => {
  for (const check of [...storeChecks, ...tenantStoreChecks])
    test(check.name, () => check.run(memoryStore()));
});

const faults = {
  "gives a live lease to a second caller": (store) => {
    const { acquire } = store.leases;
    store.leases.acquire = (id, leaseMs) => acquire(id, leaseMs, true);
  },
  "reorders the keys of entries": (store) => {
    const { read } = store.log;
    const sorted = (entry) => Object.fromEntries(Object.entries(entry).sort(([a], [b]) => (a < b ? -1 : 1)));
    store.log.read = async (id, query) => (await read(id, query)).map(sorted);
  },
  "ignores ties": (store) => {
    const { write } = store.values;
    store.values.write = (plugin, batch) =>
      write(
        plugin,
        batch.map(({ userId: _, ...rest }) => rest),
      );
  },
};

test.each(Object.keys(faults))("the suite fails a store that %s", async (fault) => {
  const results = await Promise.allSettled(
    storeChecks.map((check) => {
      const store = memoryStore();
      faults[fault](store);
      return check.run(store);
    }),
  );
  expect(results.map(({ status }) => status)).toContain("rejected");
});
