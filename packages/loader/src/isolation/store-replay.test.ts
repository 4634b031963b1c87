import fc from "fast-check";
import { expect, it } from "vitest";
import { StoreReplay } from "./store-replay.js";

/** Gives the keys that reach the store when each list is one attempt of one call. */
async function written(...attempts) {
  const [replay, keys] = [new StoreReplay(), []];
  for (const attempt of attempts) {
    for (const key of attempt)
      await replay.run("write", [{ key, value: Math.random() }], () => keys.push(key));
    replay.rewind();
  }
  return keys.sort();
}

it("makes each write once, in whatever order the attempts come to them", async () => {
  const keys = ["item/1", "item/2", "item/3", "total"];
  const last = fc.shuffledSubarray(keys, { minLength: keys.length });
  await fc.assert(
    fc.asyncProperty(fc.array(fc.shuffledSubarray(keys)), last, async (cut, whole) => {
      expect(await written(...cut, whole)).toEqual(keys);
    }),
    { seed: 26 },
  );
});

it("takes a write under a made-up key for the one before it, and no other", async () => {
  expect(await written(["log/k3x"], ["log/9qz", "log/7aa"])).toEqual(["log/7aa", "log/k3x"]);
  expect(await written(["setup"], ["user-1"])).toEqual(["setup", "user-1"]);
  expect(await written(["user-1"], ["setup", "user-1"])).toEqual(["setup", "user-1"]);
});
