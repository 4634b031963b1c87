import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { scaffoldPlugin } from "./index.js";
import { folder } from "./workspace.fixture.js";

it("refuses a bad name, and a folder that holds anything", async () => {
  await expect(scaffoldPlugin(folder(), "My plugin")).rejects.toThrow("cannot name a plugin");
  const dir = folder({ "README.md": "Mine." });
  await expect(scaffoldPlugin(dir, "fine")).rejects.toThrow("is not empty");
  expect(readFileSync(join(dir, "README.md"), "utf8")).toBe("Mine.");
});
