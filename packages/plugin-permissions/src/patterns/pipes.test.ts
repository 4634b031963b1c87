import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { folder } from "../../../sandbox/src/sandbox.fixture.js";
import { realPath } from "./paths.js";

test("judging a named pipe leaves Node able to find a linked module's real path", () => {
  const at = folder({ "real/a.js": "", "real/b.js": "" });
  symlinkSync(at("real"), at("link"));
  execFileSync("mkfifo", [at("pipe")]);
  const { resolve } = createRequire(import.meta.url);
  resolve(at("link/a.js"));
  expect([realPath(at("pipe")), resolve(at("link/b.js"))]).toEqual([at("pipe"), at("real/b.js")]);
});
