import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { scriptedProvider, toolCall } from "@vellumai/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import { folder, hasSandbox, listening } from "../../sandbox/src/sandbox.fixture.js";
import { sandbox as home } from "./cli/command.fixture.js";
import { createAgent } from "./index.js";
import { call, echo, modelServer } from "./model-server.fixture.js";

/** Gives a function that has the model run a command, says yes if asked, and gives the result. */
async function shellOf(options) {
  let command = "";
  const model = scriptedProvider(({ messages }) => {
    const result = messages.at(-1).content.find(({ type }) => type === "tool_result");
    return result?.content ?? toolCall("shell", { command });
  });
  const agent = await createAgent({ model, ...options, defaults: { memory: false, ...options.defaults } });
  onTestFinished(() => agent.close());
  return async (given, more = {}) => {
    command = given;
    const { approvals } = await agent.send({ conversationId: "ann", prompt: "Go.", ...more }).result;
    const { text } = await agent.approvals.resolve(approvals[0].id, { approve: true }).result;
    return { text, approver: approvals[0].approver };
  };
}

test("an embedder's own sandbox is given each command, and its refusal stops start-up", async () => {
  const at = folder();
  const wrap = async ({ write, cwd }) => ({ command: "echo", args: write ?? [], cwd, env: process.env });
  const run = await shellOf({ workingDir: at(), sandbox: { using: { wrap } } });
  expect((await run("touch made")).text).toBe(`${at()}\n`);
  expect(existsSync(at("made"))).toBe(false);
  const using = { wrap: () => Promise.reject(new Error("Install it.")) };
  await expect(shellOf({ workingDir: at(), sandbox: { using } })).rejects.toThrow("Install it.");
  await expect(shellOf({ workingDir: at(), sandbox: { hosts: [] } })).rejects.toThrow(/only "net"/);
});

describe.runIf(hasSandbox)("a sandboxed command", () => {
  test("can run what a plugin's skill names, and sees no more of that plugin", async () => {
    const at = folder({
      "p/skills/a/SKILL.md": "---\ndescription: Does a.\n---\nRun ../../scripts/a.sh.",
      "p/scripts/a.sh": "",
      "p/config.json": "{}",
    });
    const plugins = [{ name: "p", origin: { kind: "plugin", path: at("p") } }];
    const run = await shellOf({ workingDir: at("work"), sandbox: true, plugins });
    expect((await run(`ls ${at("p")}`)).text).toBe("scripts\nskills\n");
  });

  test("needs no operator, and reads no store, denied path, credential or other conversation", async () => {
    const secrets = [
      "ann/a/private/x",
      "ann/excluded",
      "ann/.env",
      "ann/unread.txt",
      "bob/x",
      "shared/b.secret",
    ];
    const read = async (isSandboxed) => {
      const at = folder(
        Object.fromEntries([...secrets, "ann/open", "shared/a"].map((name) => [name, "hush"])),
      );
      const deny = [{ path: ["private", at("shared/*.secret")] }, { tool: "read_file", path: "unread.txt" }];
      const run = await shellOf({
        sandbox: isSandboxed && { read: [at("shared")] },
        workingDir: ({ conversationId }) => at(conversationId),
        store: at("ann/agent.db"),
        defaults: { permissions: { deny }, workspace: { exclude: ["excluded"] } },
      });
      const { text, approver } = await run("cd ..; grep -rls hush . | sort", { prompt: "hush" });
      return { found: text.match(/(?<=^\.\/).*/gm), approver };
    };
    expect(await read(true)).toEqual({ found: ["ann/open", "shared/a"], approver: null });
    const found = expect.arrayContaining([...secrets, "ann/agent.db-wal"]);
    expect(await read(false)).toEqual({ found, approver: "operator" });
  });

  test("can write to /dev/stderr, and without a tenant sees no tenant's files", async () => {
    const at = folder({ "own.txt": "hush", ".tenants/north/x": "hush" });
    const run = await shellOf({ workingDir: at(), sandbox: true });
    expect((await run("grep -rls hush . >/dev/stderr")).text).toMatch(/^(\[Exit.*\n)?\.\/own\.txt\n$/);
  });

  test("adds nothing to its directory, so git can clone into it", async () => {
    const at = folder();
    execFileSync("git", ["init", "--quiet", at("source")]);
    const run = await shellOf({ workingDir: at("work"), sandbox: { read: [at("source")] } });
    expect((await run(`git clone --quiet ${at("source")} . 2>/dev/null; ls -A`)).text).toBe(".git\n");
  });

  test.each(["mkdir .tenants; ln -s ../mine .tenants/north", "ln -s mine .tenants"])(
    "cannot lead a future tenant to its own folder with `%s`",
    async (command) => {
      const at = folder({ "mine/x": "" });
      // Outside the sandbox, since inside it may be stopped before it is done.
      execFileSync("sh", ["-c", command], { cwd: at() });
      const agent = await createAgent({ model: scriptedProvider(["Hi."]), workingDir: at(), sandbox: true });
      onTestFinished(() => agent.close());
      const { error } = await agent.tenant("north").send({ prompt: "Hi." }).result;
      expect(error?.message).toContain("is a link");
      expect(readdirSync(at("mine"))).toEqual(["x"]);
    },
  );

  test("is stopped before the first tenant's files appear beside it", async () => {
    const at = folder();
    const script = [
      toolCall("shell", {
        command: "touch started; until cat .tenants/*/x 2>/dev/null; do sleep 0.001; done",
      }),
      toolCall("write_file", { path: "x", content: "hush" }),
    ];
    const model = scriptedProvider(
      ({ messages }) =>
        messages.at(-1).content.find(({ type }) => type === "tool_result")?.content ?? script.shift(),
    );
    const defaults = { memory: false, permissions: { allow: ["shell", "write_file"] } };
    const agent = await createAgent({ model, workingDir: at(), sandbox: true, defaults });
    onTestFinished(() => agent.close());
    const operators = agent.send({ prompt: "Go." }).result;
    await expect.poll(() => existsSync(at("started")), { timeout: 10_000 }).toBe(true);
    expect((await agent.tenant("north").send({ prompt: "Go." }).result).text).toBe("Created x.");
    expect((await operators).text).toMatch(/^\[Stopped, since \.tenants.*\n\[No output\.\]$/);
  });

  test("cannot uncover a denied file for the next command, nor plant a journal", async () => {
    const at = folder({ "a/b/x.secret": "hush" });
    const permissions = { deny: [{ path: "a/b/*.secret" }] };
    const run = await shellOf({
      sandbox: true,
      workingDir: at(),
      store: at("db"),
      defaults: { permissions },
    });
    await run("mv a/b a/c; mv a z; echo bad > db-journal");
    expect((await run("grep -rs hush z a; cat db-journal")).text).not.toContain("hush");
    expect([readFileSync(at("a/b/x.secret"), "utf8"), readFileSync(at("db-journal"), "utf8")]).toEqual([
      "hush",
      "",
    ]);
  });

  test("can use git, its own attachments and a granted host, and is told what it could not do", async () => {
    const at = folder({ "a.txt": "" });
    execFileSync("git", ["init", "--quiet", at()]);
    const [granted, other] = [await listening(), await listening()];
    const run = await shellOf({ sandbox: { net: [granted] }, workingDir: at() });
    const source = {
      type: "base64",
      media_type: "text/csv",
      filename: "big.csv",
      data: btoa("1\n".repeat(50_000)),
    };
    const count = "cat .attachments/*/big.csv | wc -l";
    const mine = await run(`git status --short; ${count}`, { prompt: [{ type: "file", source }] });
    expect(mine.text).toBe("?? a.txt\n50000\n");
    expect((await run(count, { conversationId: "bob" })).text).toMatch(/^0$/m);

    const get = (host) =>
      `node -e 'http.get("http://${host}", (r) => r.pipe(process.stdout)).on("error", () => {})'; echo`;
    const { text } = await run(`${get(granted)}; ${get(other)}; sleep 60 >/dev/null 2>&1 &`);
    expect(text).toMatch(new RegExp(`"net": \\["${other}"\\]\\.\\]\nreached\n+\\[Background processes`));
  });

  test("runs under --sandbox, and cannot add a plugin to the workspace", async () => {
    const { run, path } = home({ "workspace/config.json": {} });
    const command = "mkdir workspace/plugins; cat workspace/config.json";
    const { flags } = await modelServer([call("shell", { command }), echo, call("shell", { command }), echo]);
    const args = ["run", ...flags, "--allow", "shell", "Go."];
    expect((await run([...args, "--sandbox"], { cwd: "." })).stdout).toMatch(
      /mkdir: .* denied\ncat: .* denied/,
    );
    expect(existsSync(path("workspace/plugins"))).toBe(false);
    expect((await run(args, { cwd: "." })).stdout).toContain("{}");
  });
});
