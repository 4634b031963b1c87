import fc from "fast-check";
import { expect, it } from "vitest";
import { decode, encode } from "./codec.js";
import { lineReader, toLine } from "./protocol.js";

it("carries any data whole, however the stream is cut", () => {
  const kinds = { withBigInt: true, withDate: true, withMap: true, withSet: true, withTypedArray: true };
  const key = fc.oneof(fc.constantFrom("$", "v", "__proto__"), fc.string());
  const values = fc.array(fc.anything({ ...kinds, key, stringUnit: "binary" }), { minLength: 1 });
  const property = fc.property(values, fc.integer({ min: 1, max: 200 }), (sent, size) => {
    const bytes = Buffer.concat(sent.map((value) => Buffer.from(toLine({ value: encode(value) }))));
    const received = [];
    const take = lineReader((line) => received.push(decode(JSON.parse(line).value)));
    for (let at = 0; at < bytes.length; at += size) take(bytes.subarray(at, at + size));
    expect(received).toEqual(sent);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
