import { symlinkSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { checkPermissions, intersection, ungranted } from "./index.js";
import { folder } from "./sandbox.fixture.js";

const lists = (given) => checkPermissions(given, "permissions");

test.each([
  ["a.example.com", "*.example.com", true],
  ["A.example.com:443", "a.EXAMPLE.com", true],
  ["example.com", "*", true],
  ["example.com", "*.example.com", false],
  ["badexample.com", "*.example.com", false],
  ["example.com:22", "example.com", false],
  ["localhost", "*", false],
  ["10.0.0.1", "*", false],
  ["[::ffff:7f00:1]", "*", false],
])("%s is covered by %s: %s", (asked, granted, isCovered) => {
  expect(ungranted(lists({ net: [asked] }), lists({ net: [granted] })).net).toEqual(isCovered ? [] : [asked]);
});

test("the intersection never exceeds either side", () => {
  const at = folder();
  const paths = fc.subarray(["", "a", "a/b", "ab", "a/../c"].map(at));
  const net = fc.subarray(["*", "*.a.test", "x.a.test", "x.a.test:443", "x.a.test:22", "localhost"]);
  const side = fc.record({ net, read: paths, write: paths, env: fc.subarray(["A", "B"]) }).map(lists);
  fc.assert(
    fc.property(side, side, (asked, granted) => {
      const both = intersection(asked, granted);
      for (const limit of [asked, granted]) expect(ungranted(both, limit)).toEqual(lists({}));
      expect(ungranted(asked, intersection(asked, asked))).toEqual(lists({}));
    }),
    { seed: 1 },
  );
});

test("a link in a granted folder leads to no more", () => {
  const at = folder({ "out/a": "", "private/a": "" });
  symlinkSync("../private", at("out/link"));
  const linked = lists({ write: [at("out")], read: [at("out/link")] });
  expect(intersection(linked, linked).read).toEqual([]);
  expect(intersection(lists({ read: linked.read }), lists({ read: [at("out")] })).read).toEqual([]);
});

test.each([
  [{ net: ["https://example.com"] }, "permissions.net.0 must be a host"],
  [{ read: ["notes"] }, "permissions.read.0 must be a path"],
  [{ env: "KEY" }, "permissions.env must be a list"],
  [{ network: [] }, 'only "net"'],
])("names the mistake in %j", (given, message) => {
  expect(() => lists(given)).toThrow(message);
});
