import fc from "fast-check";
import { expect, test } from "vitest";
import { Assembler, toFrames } from "./frames.js";

test("any message fits in distinct notifications and comes back whole, even after one was cut short", () => {
  const run = fc.tuple(fc.constantFrom("a", " ", "é", "€", "😀", "\0", "\ud800", "1 2 "), fc.nat(9000));
  fc.assert(
    fc.property(fc.array(run, { maxLength: 4 }), (runs) => {
      const message = JSON.stringify(runs.map(([text, count]) => text.repeat(count)).join(""));
      const frames = toFrames(crypto.randomUUID(), message);
      expect(frames.filter((frame) => Buffer.byteLength(frame) >= 8000 || !frame.isWellFormed())).toEqual([]);
      expect(new Set(frames).size).toBe(frames.length);
      const assembler = new Assembler();
      assembler.add(toFrames("other", "x".repeat(20_000))[0]);
      expect(frames.flatMap((frame) => assembler.add(frame)?.message ?? [])).toEqual([message]);
    }),
    { seed: 1 },
  );
});
