import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { project, refusal, savedAs } from "../workspace.fixture.js";

/** Follows each page's own instructions to the end, and puts the lines together again. */
async function readAll({ text }: ReturnType<typeof project>, input: object) {
  const lines: string[] = [];
  for (let from = {}; ; ) {
    const page = await text("read_file", { ...input, ...from });
    expect(page.isWellFormed()).toBe(true);
    for (const [, line, piece] of page.matchAll(/(?<=^|\n)(\d+)\t([^\n]*)/g)) {
      lines[Number(line) - 1] = (lines[Number(line) - 1] ?? "") + piece;
    }
    const next = /^\[.* with offset (\d+)(?: and column (\d+))?/.exec(page);
    if (!next) return lines;
    from = { offset: Number(next[1]), column: Number(next[2] ?? 1) };
  }
}

function png(width: number, height: number) {
  const bytes = Buffer.from("89504e470d0a1a0a0000000d49484452000000000000000008060000001f15c489", "hex");
  bytes.writeUInt32BE(width, 16);
  bytes.writeUInt32BE(height, 20);
  return bytes;
}

test.each(Object.entries(savedAs))("reads and searches a file saved as %s", async (_, save) => {
  const { text } = project({ "a.txt": save("café\n\nnaïve 😀\n") });
  expect(await text("read_file", { path: "a.txt" })).toBe("1\tcafé\n2\t\n3\tnaïve 😀");
  expect(await text("search_files", { pattern: "^café$|😀$" })).toBe("a.txt:1:café\na.txt:3:naïve 😀");
});

test("gives the lines asked for, and says where the next page starts", async () => {
  const { text } = project({ a: "one\ntwo\nthree\nfour\n" });
  expect(await text("read_file", { path: "a", offset: 2, limit: 2 })).toMatch(
    /offset 4;.*\]\n2\ttwo\n3\tthree$/,
  );
  expect(await text("read_file", { path: "a", offset: 3, limit: 2 })).toBe("3\tthree\n4\tfour");
});

test.each([
  ["many lines", Array.from({ length: 100_000 }, (_, index) => `${index} ${"é".repeat(22)}`)],
  ["one line", ["a😀".repeat(1_000_000)]],
])("5 MB in %s is truncated, and can be read to the end", async (_, lines) => {
  const files = project({ big: lines.join("\r\n") });
  const first = await files.text("read_file", { path: "big" });
  expect(first).toMatch(/^\[big \(5\d{6} bytes\) is truncated/);
  expect(first.length).toBeLessThan(50_200);
  expect((await readAll(files, { path: "big", max_chars: 700_001 })).join("\n") === lines.join("\n")).toBe(
    true,
  );
});

test("a CRLF across two chunks is one line end", async () => {
  const { text } = project({ a: `${"x".repeat(256 * 1024 - 1)}\r\nlast` });
  expect(await text("read_file", { path: "a", column: 256 * 1024 - 1 })).toBe("1\tx\n2\tlast");
});

test("pages of any size add up to the file", async () => {
  const files = project();
  const line = fc.string({ unit: fc.constantFrom("a", " ", "é", "😀", "\t"), maxLength: 12 });
  const size = fc.integer({ min: 2, max: 40 });
  await fc.assert(
    fc.asyncProperty(fc.array(line, { minLength: 1 }), size, size, async (lines, max_chars, limit) => {
      files.put("a", `${lines.join("\r\n")}\r\n`);
      expect(await readAll(files, { path: "a", max_chars, limit })).toEqual(lines);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("shows an image as an image, whatever its name", async () => {
  const { call } = project({ "shot.dat": png(2, 3) });
  expect(await call("read_file", { path: "shot.dat" })).toEqual({
    content: expect.stringContaining("2x3"),
    contentBlocks: [
      {
        type: "image",
        source: { type: "base64", media_type: "image/png", data: png(2, 3).toString("base64") },
      },
    ],
  });
});

test("says why it cannot show something", async () => {
  const { call, at } = project({ bin: Buffer.from([1, 0, 2]), "wide.png": png(9000, 1), "d/a": "one\n" });
  execFileSync("mkfifo", [at("pipe")]);
  const causes = {
    bin: /binary/,
    "wide.png": /8000 pixels/,
    d: /folder/,
    pipe: /pipe/,
    no: /does not exist/,
  };
  for (const [path, cause] of Object.entries({
    ...causes,
    "d/a/b": /^d\/a\/b: not a directory/,
    "a\0": /NUL/,
  })) {
    expect(await call("read_file", { path })).toEqual(refusal(cause));
  }
  expect(await call("read_file", { path: "d/a", offset: 2 })).toEqual(refusal(/has 1 line,/));
});

test("points out an empty file, and bytes that are not UTF-8", async () => {
  const { text } = project({ empty: "", old: Buffer.from("café", "latin1") });
  expect(await text("read_file", { path: "empty" })).toBe("[empty is empty.]");
  expect(await text("read_file", { path: "old" })).toMatch(/not valid utf-8.*\n1\tcaf\ufffd$/);
});

const PLOT = createHash("shake256", { outputLength: 150_000 }).digest("base64");

test.each([
  ["on one line", PLOT, 3],
  ["wrapped", PLOT.replace(/.{76}/g, "$&\n"), 2634],
  ["wrapped inside JSON", PLOT.replace(/.{76}/g, "$&\\n"), 3],
])("encoded data %s is left out, and what follows keeps its line number", async (_, data, line) => {
  const { text, call } = project({ "a.ipynb": `{\n"png": "${data}",\n"source": "plot()"\n` });
  const page = await text("read_file", { path: "a.ipynb" });
  expect(page).toMatch(/^\[Encoded data.*\n1\t\{\n2\t"png": "\[\d{6} characters of encoded data left out\]/);
  expect(page.endsWith(`",\n${line}\t"source": "plot()"`) && page.length < 300).toBe(true);
  expect(await text("read_file", { path: "a.ipynb", offset: 2, include_encoded: true })).toContain(
    PLOT.slice(0, 76),
  );
  expect(await call("write_file", { path: "a.ipynb", content: page })).toEqual(refusal(/note in place of/));
  expect(await text("shell", { command: "cat a.ipynb" })).toMatch(/^.{0,13000}"plot\(\)"\n$/s);
});

test("genes, digests and keys are not taken for encoded data", async () => {
  const lines = ["ACGT".repeat(2000), `key: ${PLOT.slice(0, 3000)}.`, ...Array(100).fill("0a".repeat(32))];
  expect(await readAll(project({ a: lines.join("\n") }), { path: "a" })).toEqual(lines);
});
