import { expect, it } from "vitest";
import { sandbox } from "./command.fixture.js";

it("lists every command in its help", async () => {
  const { status, stdout } = await sandbox().run(["--help"]);
  expect(status).toBe(0);
  for (const name of "chat run resume approvals conversations memory plugin serve inspect worker".split(
    " ",
  )) {
    expect(stdout).toContain(`\n  ${name} `);
  }
});

it("names the cause of bad usage, and exits with 2", async () => {
  const { run } = sandbox();
  const cases = [
    [["rnu"], "Did you mean run?"],
    [["run", "--modle", "x", "Hi"], "Did you mean --model?"],
    [["run", "-c", "", "Hi"], "It is empty"],
    [["run", " "], "The prompt is empty"],
    [["run", "Hi"], "No model is configured"],
    [["run", "--base-url", "http://127.0.0.1:1", "Hi"], "go with --model"],
    [["serve", "--port", "http"], "whole number"],
    [["worker"], "--database"],
  ];
  const results = await Promise.all(cases.map(([args]) => run(args)));
  expect(results).toEqual(
    cases.map(([, cause]) => ({ status: 2, stdout: "", stderr: expect.stringContaining(cause) })),
  );
});

it("is stopped by a broken config.json only where it needs the workspace", async () => {
  const { run } = sandbox({ "workspace/config.json": "{" });
  const [listed, created] = await Promise.all([run(["plugin", "list"]), run(["plugin", "new", "mine"])]);
  expect([listed.status, created.status]).toEqual([2, 0]);
  expect(listed.stderr).toContain("config.json, line 1");
});
