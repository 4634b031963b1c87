import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { scaffoldPlugin } from "./index.js";
import { folder } from "./workspace.fixture.js";

it("writes a plugin whose tests pass with nothing installed", async () => {
  const dir = join(folder(), "my-plugin");
  await scaffoldPlugin(dir, "my-plugin");
  const test = (env, ...flags) =>
    spawnSync(process.execPath, ["--test", "--test-reporter=tap", ...flags], {
      cwd: dir,
      encoding: "utf8",
      env,
    }).stdout;
  expect(test({})).toContain("# pass 4");

  writeFileSync(
    join(dir, "hooks/post-tool-use.ts"),
    'export default () => ({ additionalContext: "Check it." });',
  );
  const replayOnly = "--test-name-pattern=recorded";
  expect(test({}, replayOnly)).toMatch(/changed by my-plugin \(post-tool-use\)[\s\S]*# fail 1/);
  expect(test({ VELLUM_ACCEPT: "1" }, replayOnly)).toContain("# pass 1");
});

it("refuses a bad name, and a folder that holds anything", async () => {
  await expect(scaffoldPlugin(folder(), "My plugin")).rejects.toThrow("cannot name a plugin");
  const dir = folder({ "README.md": "Mine." });
  await expect(scaffoldPlugin(dir, "fine")).rejects.toThrow("is not empty");
  expect(readFileSync(join(dir, "README.md"), "utf8")).toBe("Mine.");
});
