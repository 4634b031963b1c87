import { existsSync } from "node:fs";
import { expect, it } from "vitest";
import { call, echo, modelServer } from "../../model-server.fixture.js";
import { jsonLines, sandbox } from "../command.fixture.js";

it("waits with a diff, and runs the approved call once, in the directory where it was asked", async () => {
  const { run, read } = sandbox({ "project/a.txt": "old\n", "elsewhere/a.txt": "old\n" });
  const { flags } = await modelServer([
    call("edit_file", { path: "a.txt", old_text: "old", new_text: "new" }),
    "Done.",
  ]);
  const asked = await run(["run", ...flags, "Edit it"]);
  expect(asked).toMatchObject({ status: 3, stdout: "", stderr: expect.stringContaining("│ -old\n│ +new") });

  const elsewhere = { cwd: "elsewhere" };
  const args = /vellum-agent (approvals approve .*)/.exec(asked.stderr)[1].split(" ");
  expect((await run(args.slice(0, 3), elsewhere)).stderr).toContain("No model is configured");
  expect((await run(["approvals", "list"], elsewhere)).stdout).toContain(args[2]);
  expect(await run(args, elsewhere)).toMatchObject({ status: 0, stdout: "Done.\n" });
  expect([read("project/a.txt"), read("elsewhere/a.txt")]).toEqual(["new\n", "old\n"]);
  expect(await run(args)).toMatchObject({ status: 1, stderr: expect.stringContaining("answered") });
});

it("shows every character of a command, and tells the model why it was declined", async () => {
  const { run, path } = sandbox();
  const { flags } = await modelServer([
    call("shell", { command: "touch x #\r\u001b[2Kls\u202e\u200b" }),
    echo,
  ]);
  const { stderr } = await run(["run", ...flags, "Go"]);
  expect(stderr).toContain("│ command: touch x #\\u000d\\u001b[2Kls\\u202e\\u200b\n");

  const [{ id }] = jsonLines((await run(["approvals", "list", "--json"])).stdout);
  expect((await run(["approvals", "decline", id, "--message", "Not today", ...flags])).stdout).toContain(
    "Not today",
  );
  expect(existsSync(path("project/x"))).toBe(false);
});
