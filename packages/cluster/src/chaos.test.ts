import { expect, test } from "vitest";
import { describeWith } from "../../store-sql/src/databases.fixture.js";
import { chaosTest } from "../harness/chaos.mjs";

describeWith("PG_BIN", "two servers and three workers", () => {
  test("lose, reorder and repeat nothing through a kill, a freeze and a database crash", {
    timeout: 180_000,
  }, async () => {
    const { problems, counts } = await chaosTest({
      conversations: 12,
      turnsEach: 5,
      faults: 3,
      leaseMs: 500,
      seed: 3,
      timeoutMs: 120_000,
    });
    expect(problems).toEqual([]);
    expect(counts).toMatchObject({ accepted: 60, kills: 1, freezes: 1, restarts: 1 });
  });
});
