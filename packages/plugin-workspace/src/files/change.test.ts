import { chmodSync, readdirSync, statSync } from "node:fs";
import { applyPatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { previewChange } from "../index.js";
import { project, refusal, savedAs } from "../workspace.fixture.js";

const edit = (old_text: string, new_text: string, more = {}) => ({ path: "a", old_text, new_text, ...more });

test.each(Object.entries(savedAs))("a file saved as %s stays so", async (_, save) => {
  const { call, bytes } = project({ a: save("un\ndeux\ntrois 😀\n") });
  await call("edit_file", edit("un\ndeux", "é\n$&\n$1"));
  expect(bytes("a")).toEqual(save("é\n$&\n$1\ntrois 😀\n"));
  await call("write_file", { path: "a", content: "tout\nneuf\n" });
  expect(bytes("a")).toEqual(save("tout\nneuf\n"));
});

test("creates a file and its folders", async () => {
  const { text, bytes } = project();
  expect(await text("write_file", { path: "x/y/a", content: "one\r\ntwo" })).toBe("Created x/y/a.");
  expect(String(bytes("x/y/a"))).toBe("one\r\ntwo");
});

test("replaces the file in one step, with its mode, and leaves nothing behind", async () => {
  const { call, at, dir } = project({ a: "old" });
  chmodSync(at("a"), 0o751);
  const before = statSync(at("a"));
  await call("edit_file", edit("old", "new"));
  expect(statSync(at("a")).mode).toBe(before.mode);
  expect(statSync(at("a")).ino).not.toBe(before.ino);
  expect(readdirSync(dir)).toEqual(["a"]);
});

test("a cancelled write changes nothing", async () => {
  const { call, bytes, dir } = project({ a: "old" });
  await expect(
    call("write_file", { path: "a", content: "new" }, { signal: AbortSignal.abort() }),
  ).rejects.toThrow();
  expect([String(bytes("a")), readdirSync(dir)]).toEqual(["old", ["a"]]);
});

test("edits made at the same time all take effect", async () => {
  const letters = [..."abcdefgh"];
  const { call, bytes } = project({ a: letters.join("") });
  await Promise.all(letters.map((letter) => call("edit_file", edit(letter, letter.toUpperCase()))));
  expect(String(bytes("a"))).toBe("ABCDEFGH");
});

test.each([
  ["missing text", "one", edit("two", ""), /is not in a/],
  ["repeated text", "x x", edit("x", ""), /more than once/],
  ["overlapping matches", "xxx", edit("xx", ""), /more than once/],
  ["empty text", "one", edit("", "x"), /empty/],
  ["half an emoji", "😀", edit("\ud83d", "x"), /surrogate/],
  ["a binary file", "one\0", edit("one", ""), /binary/],
  ["cut UTF-16", Buffer.from([0xff, 0xfe, 0x61, 0, 0x62]), edit("a", "b"), /half a character/],
  ["an accent in Latin-1", Buffer.from("café x", "latin1"), edit("x", "é"), /only ASCII/],
  ["half a Shift JIS character", Buffer.from([0x95, 0x5c]), edit("\\", "/"), /not UTF-8/],
  ["a huge result", "x".repeat(1e5), edit("x", "y".repeat(1e5), { replace_all: true }), /larger than/],
])("refuses %s, and changes nothing", async (_, content, input, cause) => {
  const { call, bytes } = project({ a: content });
  expect(await call("edit_file", input)).toEqual(refusal(cause));
  expect(bytes("a")).toEqual(Buffer.from(content));
});

test("an edit keeps every byte around it, valid or not", async () => {
  const { call, put, bytes } = project();
  const noise = fc.array(
    fc.constantFrom([0x61], [10], [13, 10], [13], [0xe9], [0xc3, 0xa9], [0xef, 0xbb, 0xbf]),
  );
  await fc.assert(
    fc.asyncProperty(noise, noise, noise, async (...parts) => {
      const joined = (word: string) =>
        Buffer.from(parts.flatMap((part) => [...part.flat(), ...Buffer.from(word)]));
      put("a", joined(" OLD"));
      await call("edit_file", edit("OLD", "NEWER", { replace_all: true }));
      expect(bytes("a")).toEqual(joined(" NEWER"));
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("the preview is a unified diff, and changes nothing", async () => {
  const { dir, bytes } = project({ a: "one\r\ntwo\r\n" });
  expect(await previewChange({ name: "edit_file", input: edit("two", "2") }, dir)).toBe(
    "--- a/a\n+++ b/a\n@@ -1,2 +1,2 @@\n one\n-two\n+2\n",
  );
  expect(await previewChange({ name: "write_file", input: { path: "b", content: "new\n" } }, dir)).toBe(
    "--- /dev/null\n+++ b/b\n@@ -0,0 +1,1 @@\n+new\n",
  );
  expect([String(bytes("a")), readdirSync(dir)]).toEqual(["one\r\ntwo\r\n", ["a"]]);
});

test("there is no preview of another tool, or of a call that would fail", async () => {
  const { dir } = project({ a: "one" });
  expect(await previewChange({ name: "shell", input: { command: "ls" } }, dir)).toBeNull();
  expect(await previewChange({ name: "edit_file", input: edit("two", "2") }, dir)).toBeNull();
  expect(await previewChange({ name: "write_file", input: { path: 1 } }, dir)).toBeNull();
});

test("applying the preview gives what the tool writes", async () => {
  const { call, put, bytes, dir } = project();
  const text = fc.string({ unit: fc.constantFrom("a", "b", "\n", "-", "+") });
  const many = (word: string) => Array.from({ length: 20_000 }, (_, index) => word + index).join("\n");
  await fc.assert(
    fc.asyncProperty(text, text, async (before, content) => {
      put("a", before);
      const diff = await previewChange({ name: "write_file", input: { path: "a", content } }, dir);
      await call("write_file", { path: "a", content });
      expect(applyPatch(before, diff ?? "")).toBe(String(bytes("a")));
    }),
    {
      seed: 1,
      numRuns: 40,
      examples: [
        [many("old"), `${many("new")}\n`],
        ["", many("new")],
      ],
    },
  );
});
