import assert from "node:assert/strict";
import type { StoreScan } from "@vellumai/plugin-api";
import { AWKWARD } from "./samples.js";
import { type Checks, race } from "./steps.js";

export const valueChecks: Checks = {
  async "any JSON is kept, for its own plugin alone"({ values }) {
    for (const value of [null, false, 0, "", AWKWARD, { z: 1, a: {} }]) {
      assert.equal(await values.write("p", [{ key: "k", value }]), true);
      assert.equal(JSON.stringify((await values.get("p", "k"))?.value), JSON.stringify(value));
    }
    assert.deepEqual([await values.get("other", "k"), await values.scan("other", {})], [undefined, []]);
    await values.write("p", [{ key: "k", value: undefined }]);
    assert.equal(await values.get("p", "k"), undefined);
    assert.equal(await values.write("p", []), true);
  },

  async "scans go by UTF-8 bytes, and a prefix is not a pattern"({ values }) {
    const keys = ["%", "B", "_", "a", "a/1", "a/2", "a/\u{10FFFF}z", "a0", "é", "\uffff", "😀".repeat(256)];
    await values.write(
      "p",
      keys.toReversed().map((key) => ({ key, value: 1 })),
    );
    const cases: [StoreScan, string[]][] = [
      [{}, keys],
      [{ prefix: "%" }, ["%"]],
      [{ prefix: "b" }, []],
      [{ prefix: "a/" }, ["a/1", "a/2", "a/\u{10FFFF}z"]],
      [{ prefix: "a/", after: "a/1", limit: 1 }, ["a/2"]],
      [{ prefix: "a/", after: "B", limit: 1 }, ["a/1"]],
      [{ prefix: "a", after: "a/2", reverse: true }, ["a/1", "a"]],
      [{ reverse: true, limit: 2 }, keys.slice(-2).reverse()],
    ];
    for (const [scan, expected] of cases) {
      const found = await values.scan("p", scan);
      assert.deepEqual({ scan, keys: found.map(({ key }) => key) }, { scan, keys: expected });
    }
  },

  async "a version is never used twice, even after a deletion"({ values }) {
    const versions = new Set<string | undefined>();
    for (const value of [1, 1, undefined, 1]) {
      await values.write("p", [{ key: "k", value }]);
      versions.add((await values.get("p", "k"))?.version);
    }
    assert.equal(versions.size, 4);
  },

  async "one stale version fails the whole batch"({ values }) {
    await values.write("p", [{ key: "k", value: 1 }]);
    const before = await values.scan("p", {});
    for (const ifVersion of [null, "stale"]) {
      const batch = [
        { key: "a", value: 2, ifVersion: null },
        { key: "k", value: 2, ifVersion },
      ];
      assert.equal(await values.write("p", batch), false);
    }
    assert.equal(
      await values.write("p", [{ key: "absent", value: 1, ifVersion: before[0]?.version }]),
      false,
    );
    assert.equal(await values.write("p", [{ key: "absent", value: undefined, ifVersion: null }]), true);
    assert.deepEqual(await values.scan("p", {}), before);
  },

  async "concurrent compare-and-set loses no update"({ values }) {
    const increment = async (): Promise<void> => {
      const current = await values.get("p", "count");
      const write = {
        key: "count",
        value: Number(current?.value ?? 0) + 1,
        ifVersion: current?.version ?? null,
      };
      if (!(await values.write("p", [write]))) await increment();
    };
    await race(10, increment);
    assert.equal((await values.get("p", "count"))?.value, 10);
  },

  async "a write tied to an unknown conversation fails the whole batch"({ values }) {
    const batch = [
      { key: "a", value: 1 },
      { key: "b", value: 1, conversationId: "none" },
    ];
    await assert.rejects(values.write("p", batch), { code: "owner_gone" });
    assert.deepEqual(await values.scan("p", {}), []);
  },
};
