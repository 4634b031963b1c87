import fc from "fast-check";
import { expect, it } from "vitest";
import { excerpt, printable, revealed } from "./printable.js";

const awkward = fc.constantFrom(..."\u001b\u009b\u0007\u007f\b\r\n\t\u202e\u2066\u200b\u{e0041}😀a[ ");
const text = fc.string({ unit: awkward });

it("leaves no control or reordering character, and keeps the value of JSON", () => {
  fc.assert(
    fc.property(text, (given) => {
      for (const shown of [printable(given), revealed(given), excerpt(given, 5)]) {
        expect(shown.replace(/\r\n|[\n\t]/g, "")).not.toMatch(/[\p{Cc}\u202e\u2066]/u);
        expect(shown.isWellFormed()).toBe(true);
      }
      expect(JSON.parse(printable(JSON.stringify(given)))).toBe(given);
    }),
    { seed: 1 },
  );
});

it("leaves ordinary text in any script alone", () => {
  const ordinary = "naïve\t日本語 שלום\u200f 👩‍💻\r\n";
  expect(printable(ordinary)).toBe(ordinary);
});

it("reveals what would be invisible in a call", () => {
  expect(revealed("rm\u200b a\u00a0b\r\n\u{e0041}")).toBe("rm\\u200b a\\u00a0b\\u000d\n\\udb40\\udc41");
});
