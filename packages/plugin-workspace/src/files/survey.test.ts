import { execFileSync } from "node:child_process";
import { truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { project, refusal } from "../workspace.fixture.js";

const tree = {
  ".gitignore": "\ufeffdist/\r\n*.log\r\n",
  ".git/config": "needle",
  "a.ts": "needle",
  "debug.log": "needle",
  "dist/out/b.js": "needle",
  "node_modules/x/index.js": "needle",
  "src/.gitignore": "!keep.log\n/local.ts",
  "src/deep/local.ts": "hay\nNeedle (1)",
  "src/keep.log": "needle",
  "src/local.ts": "needle",
};

test("lists shallow entries first, and leaves ignored folders unopened", async () => {
  const { text } = project(tree);
  expect((await text("list_files")).split("\n")).toEqual([
    ...[".git/ (ignored)", ".gitignore", "a.ts", "dist/ (ignored)", "node_modules/ (ignored)", "src/"],
    ...["src/.gitignore", "src/deep/", "src/keep.log", "src/deep/local.ts"],
  ]);
  expect(await text("list_files", { path: "src", depth: 1 })).toBe("src/.gitignore\nsrc/deep/\nsrc/keep.log");
});

test("looks in an ignored folder when asked to", async () => {
  const { text } = project(tree);
  expect(await text("list_files", { path: "dist" })).toBe("dist/out/\ndist/out/b.js");
  expect(await text("list_files", { glob: "*.js" })).toMatch(/^Nothing found.*include_ignored/);
  expect(await text("list_files", { glob: "*.js", include_ignored: true })).toBe(
    "dist/out/b.js\nnode_modules/x/index.js",
  );
});

test("selects by glob, path and exclusion", async () => {
  const { text } = project(tree);
  const search = (input: object) => text("search_files", { pattern: "needle", ignore_case: true, ...input });
  expect(await search({ ignore_case: false })).toBe("a.ts:1:needle\nsrc/keep.log:1:needle");
  expect(await search({ glob: "./src/**/*.{js,ts}" })).toBe("src/deep/local.ts:2:Needle (1)");
  expect(await search({ path: "src", glob: "deep/*" })).toBe("src/deep/local.ts:2:Needle (1)");
  expect(await search({ pattern: "e (1", literal: true })).toBe("src/deep/local.ts:2:Needle (1)");
  expect(await search({ path: "debug.log" })).toBe("debug.log:1:needle");
  expect(await search({ exclude: ["SRC/"] })).toBe("a.ts:1:needle");
});

test("pages of a large tree have every result once", async () => {
  const names = Array.from({ length: 1200 }, (_, index) => `d${index % 40}/f${index}`);
  const { text } = project(Object.fromEntries(names.map((name) => [name, "hit"])));
  const first = (await text("search_files", { pattern: "hit", limit: 1100 })).split("\n");
  expect(first.shift()).toMatch(/set offset to 1100/);
  const second = (await text("search_files", { pattern: "hit", offset: 1100, limit: 100 })).split("\n");
  expect([...first, ...second].sort()).toEqual(names.map((name) => `${name}:1:hit`).sort());
});

test("passes over binary files and pipes, and shows part of a huge line", async () => {
  const { text, at } = project({ bin: "needle\0\x01", long: `${"😀".repeat(1e6)}needle${"😀".repeat(1e5)}` });
  execFileSync("mkfifo", [at("pipe"), at(".gitignore")]);
  expect(await text("search_files", { pattern: "needle" })).toMatch(
    /^long:1:\[from column 1999901\] 😀+needle😀+…$/u,
  );
});

test("names a file that is too large to search", async () => {
  const { text, at } = project({ huge: "needle\n".repeat(2000), small: "needle" });
  truncateSync(at("huge"), 40e6);
  expect(await text("search_files", { pattern: "needle" })).toMatch(
    /^\[huge was not searched.*\]\nsmall:1:needle$/,
  );
});

test("a file's name cannot pass for another line", async () => {
  const { text } = project({ "a\nb.ts": "" });
  expect(await text("list_files", { glob: "*.ts" })).toBe('"a\\nb.ts"');
});

test("an invalid pattern gets its cause", async () => {
  expect(await project().call("search_files", { pattern: "(" })).toEqual(
    refusal(/Unterminated group.*literal/),
  );
});

test.each([
  ["search_files", { pattern: "(a+)+$" }],
  ["list_files", { glob: `${"*a".repeat(20)}*b` }],
])("%s stops a pattern that would never finish", async (name, input) => {
  const { call } = project({ ["a".repeat(200)]: `${"a".repeat(200)}!` }, { searchTimeoutMs: 300 });
  expect(await call(name, input)).toEqual(refusal(/Stopped after 300 ms/));
});

test("such a pattern in .gitignore does not hang a listing", async () => {
  const { text } = project({ ".gitignore": `${"*a".repeat(20)}*b\n`, ["a".repeat(200)]: "" });
  expect(await text("list_files")).toBe(`.gitignore\n${"a".repeat(200)}`);
});

test("nor does one that backtracks over folders", async () => {
  const path = `${"a/".repeat(60)}c`;
  const { text } = project({ ".gitignore": `${"a/**/".repeat(15)}b\n`, [path]: "" });
  expect(await text("list_files", { glob: "c" })).toBe(path);
});

test("cancellation stops a search", async () => {
  const { call } = project({ a: `${"a".repeat(200)}!` }, { searchTimeoutMs: 1e6 });
  await expect(
    call("search_files", { pattern: "(a+)+$" }, { signal: AbortSignal.timeout(150) }),
  ).rejects.toThrow();
});
