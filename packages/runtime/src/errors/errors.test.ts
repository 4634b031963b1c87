import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { AgentError, ProviderError } from "../index.js";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const all = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);

test("the error reference has exactly the codes that exist", () => {
  const codes = all(read("./errors.ts"), /^ {2}\| "(\w+)"/gm);
  const [table] = read("../../../../docs/errors.md").split("| Kind |");
  expect(codes).toContain("store_failed");
  expect(all(table, /^\| `(\w+)`/gm)).toEqual(codes);
});

test("an error from another copy of the package is recognised", async () => {
  vi.resetModules();
  const other = await import("./errors.js");
  const error = new other.ProviderError("down", { kind: "unavailable" });
  expect(error).not.toBeInstanceOf(ProviderError);
  expect([
    AgentError.is(error, "provider_error"),
    AgentError.is(error, "internal"),
    AgentError.is(new Error()),
  ]).toEqual([true, false, false]);
});
