import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { scaffoldPlugin } from "./index.js";
import { folder } from "./workspace.fixture.js";

it("writes a plugin whose tests pass with nothing installed", async () => {
  const dir = join(folder(), "my-plugin");
  await scaffoldPlugin(dir, "my-plugin");
  const output = execFileSync(process.execPath, ["--test", "--test-reporter=tap"], {
    cwd: dir,
    encoding: "utf8",
  });
  expect(output).toContain("# pass 3");
});

it("refuses a bad name, and a folder that holds anything", async () => {
  await expect(scaffoldPlugin(folder(), "My plugin")).rejects.toThrow("cannot name a plugin");
  const dir = folder({ "README.md": "Mine." });
  await expect(scaffoldPlugin(dir, "fine")).rejects.toThrow("is not empty");
  expect(readFileSync(join(dir, "README.md"), "utf8")).toBe("Mine.");
});
