import fc from "fast-check";
import { expect, it } from "vitest";
import { pack, unpack } from "./codec.js";
import { frameReader, toFrame } from "./protocol.js";

it("carries any data whole, however the stream is cut", () => {
  const kinds = { withBigInt: true, withDate: true, withMap: true, withSet: true, withTypedArray: true };
  const values = fc.array(fc.anything({ ...kinds, stringUnit: "binary" }), { minLength: 1 });
  const property = fc.property(values, fc.integer({ min: 1, max: 200 }), (sent, size) => {
    const bytes = Buffer.concat(sent.map((value) => toFrame({ value: pack(value) })));
    const received = [];
    const take = frameReader(({ value }) => received.push(unpack(value)));
    for (let at = 0; at < bytes.length; at += size) take(bytes.subarray(at, at + size));
    expect(received).toEqual(sent);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
