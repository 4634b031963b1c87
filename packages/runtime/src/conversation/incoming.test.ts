import { describe, expect, test } from "vitest";
import { checkpoint, plugin, start } from "../runtime.fixture.js";

describe("a message that is still in a user-input hook", () => {
  async function arriving() {
    const point = checkpoint();
    const { ask, runtime } = await start(["Hello"], {
      plugins: [plugin("p", { "user-input": point.wait })],
      limits: { hookTimeoutMs: 3_600_000 },
    });
    const results = Promise.allSettled(["One", "Two"].map((prompt) => ask(prompt, { userId: "u" })));
    await point.reached;
    const codes = async () => (await results).map(({ reason }) => reason?.code);
    return { runtime, release: point.release, codes };
  }

  test("does not hold up close", async () => {
    const { runtime, codes } = await arriving();
    await runtime.close();
    expect(await codes()).toEqual(["cancelled", "cancelled"]);
  });

  test("is never stored once its user has been erased", async () => {
    const { runtime, release, codes } = await arriving();
    await runtime.users.erase("u");
    release();
    expect(await codes()).toEqual(["cancelled", "cancelled"]);
    expect(await runtime.conversations.list({ userId: "u" })).toEqual([]);
  });
});
