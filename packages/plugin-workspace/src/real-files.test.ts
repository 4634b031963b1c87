import { execFileSync } from "node:child_process";
import { rmSync, symlinkSync, utimesSync } from "node:fs";
import permissions from "@vellumai/plugin-permissions";
import { createRuntime } from "@vellumai/runtime";
import { sqliteStore } from "@vellumai/store-sql";
import { scriptedProvider, toolCall } from "@vellumai/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import workspace from "./index.js";
import { project, refusal } from "./workspace.fixture.js";

/** A runtime on the project's own database, whose model makes the calls that it is told to. */
async function agent({ dir, at }, rules = {}) {
  const planned = [];
  const provider = scriptedProvider(() => planned.pop() ?? "Done.");
  const runtime = await createRuntime({
    profiles: { main: { provider } },
    plugins: [workspace(), permissions(rules)],
    store: sqliteStore(at("../agent.db")),
    workingDir: dir,
  });
  onTestFinished(() => runtime.close());
  let output = "";
  runtime.subscribe((event) => {
    if (event.type === "tool_result") output = event.result.content;
  });
  return {
    close: () => runtime.close(),
    async call(...calls) {
      planned.push(calls);
      await runtime.send({ conversationId: "c", prompt: "Go." }).result;
      return output;
    },
    async approve(more = {}) {
      const pending = await runtime.approvals.list();
      await Promise.all(
        pending.map(({ id }) => runtime.approvals.resolve(id, { approve: true, ...more }).result),
      );
      return output;
    },
  };
}

const read = (path = "a") => toolCall("read_file", { path });
const write = (content = "model") => toolCall("write_file", { path: "a", content });
const edit = (old_text, new_text) => toolCall("edit_file", { path: "a", old_text, new_text });

describe("a person's edit", () => {
  test.each([
    ["a write", write()],
    ["an edit", edit("one", "1")],
  ])("made after the model read the file is safe from %s, until it reads again", async (_, change) => {
    const files = project({ a: "one" });
    const { call, approve } = await agent(files);
    await call(read());
    files.put("a", "one, by a person");
    await call(change);
    expect(await approve()).toMatch(/has changed since you last saw it/);
    expect(String(files.bytes("a"))).toBe("one, by a person");

    await call(read());
    await call(change);
    expect(await approve()).toMatch(/^(Replaced|Made)/);
  });

  test.each([
    ["a file that the model never read", { a: "one" }],
    ["a file that did not exist", {}],
  ])("to %s is safe from an approval given after a restart", async (_, initial) => {
    const files = project(initial);
    const first = await agent(files);
    await first.call(write());
    await first.close();
    files.put("a", "by a person");
    expect(await (await agent(files)).approve()).toMatch(/has changed since approval was asked for/);
    expect(String(files.bytes("a"))).toBe("by a person");
  });

  test("is safe from a call that the approver edited", async () => {
    const files = project({ a: "one" });
    const { call, approve } = await agent(files);
    await call(write());
    files.put("a", "by a person");
    expect(await approve({ input: { path: "a", content: "edited" } })).toMatch(/has changed since/);
  });

  test("is not imagined in the model's own changes, a new time stamp or a deletion", async () => {
    const files = project({ a: "one two" });
    const { call, approve } = await agent(files);
    await call(edit("one", "1"), edit("two", "2"));
    utimesSync(files.at("a"), 1, 1);
    await approve();
    expect(String(files.bytes("a"))).toBe("1 2");
    rmSync(files.at("a"));
    await call(write());
    expect(await approve()).toBe("Created a.");
  });

  test("by an earlier call makes one that would now do more than was shown ask again", async () => {
    const files = project({ a: "one two" });
    const { call, approve } = await agent(files);
    const everywhere = toolCall("edit_file", {
      path: "a",
      old_text: "two",
      new_text: "2",
      replace_all: true,
    });
    await call(edit("one", "two two"), everywhere);
    await approve();
    expect(String(files.bytes("a"))).toBe("two two two");
    await approve();
    expect(String(files.bytes("a"))).toBe("2 2 2");
  });

  test("is not imagined in a file that a command of the same reply made", async () => {
    const { call } = await agent(project(), { allow: ["*"] });
    expect(await call(toolCall("shell", { command: "echo one > a" }), edit("one", "1"))).toMatch(/^Made/);
  });
});

describe("a name that only looks the same", () => {
  const [composed, decomposed] = ["caf\u00e9", "cafe\u0301"];

  test("is read and written, with no twin made", async () => {
    const { text } = project({ [`${decomposed}/${decomposed}`]: "one", "at 9\u202fAM": "shot" });
    expect(await text("read_file", { path: `${composed}/${composed}` })).toBe("1\tone");
    expect(await text("read_file", { path: "at 9 AM" })).toBe("1\tshot");
    expect(await text("write_file", { path: `${composed}/${composed}`, content: "" })).toMatch(/^Replaced/);
  });

  test("is not guessed at when there are two", async () => {
    const { call } = project({ "a\u00a0b": "", "a\u202fb": "" });
    expect(await call("read_file", { path: "a b" })).toEqual(refusal(/does not exist/));
  });

  test("is what rules and confinement judge", async () => {
    const files = project({ secret: "hidden", "x\u202fy": "hidden" });
    symlinkSync("secret", files.at(decomposed));
    symlinkSync("../outside/secret.txt", files.at(`${decomposed}2`));
    const { call } = await agent(files, { deny: [{ path: ["secret", "x\u202fy"] }] });
    expect(await call(read(composed))).toMatch(/^Not run:.*Denied/);
    expect(await call(read("x y"))).toMatch(/^Not run:.*Denied/);
    expect(await call(read(`${composed}2`))).toMatch(/outside the working directory/);
  });
});

test("a search finds a word however the file spells it, or names the file and its encoding", async () => {
  const { text } = project({
    latin: Buffer.from("Herr Müller \x80\n", "latin1"),
    mixed: Buffer.concat([Buffer.from([0xe9, 10]), Buffer.from("Müller\n")]),
    split: "Mu\u0308ller\n",
    wide: Buffer.from("Herr von Müller\n", "utf16le"),
  });
  expect((await text("search_files", { pattern: "Müller" })).split("\n")).toEqual([
    expect.stringMatching(/^\[wide was not searched.*UTF-16/),
    expect.stringMatching(/^\[latin is not UTF-8.*Windows-1252/),
    expect.stringMatching(/^\[mixed is not UTF-8/),
    "latin:1:Herr Müller €",
    "mixed:2:Müller",
    "split:1:Müller",
  ]);
});

test("a glob or an exclusion also means the path that it spells", async () => {
  const files = { "app/(admin)/[id]/a.ts": "", "secrets/a": "" };
  const { text, call } = project(files, { exclude: ["/secrets"] });
  expect(await text("list_files", { glob: "app/(admin)/[id]/*.ts" })).toBe("app/(admin)/[id]/a.ts");
  expect(await text("list_files", { exclude: ["app/(admin)"] })).toBe("app/");
  expect(await call("read_file", { path: "secrets/a" })).toEqual(refusal(/excluded/));
  expect(() => workspace({ exclude: ["*.pem"] })).toThrow(/must be a path, not a pattern/);
});

test.each([
  ["git commit --amend --allow-empty", /first/],
  ["git rebase -i --root", /Successfully rebased/],
  ["printf 'url=https://example.invalid\\n' | git credential fill", /prompts disabled/],
])("%s opens no program that would wait for a person", async (command, expected) => {
  const { dir, text } = project({}, { shell: { env: { GIT_CONFIG_GLOBAL: "/dev/null", LC_ALL: "C" } } });
  const setup = `git init -q; printf '#!/bin/sh\\necho WAITING >&2; exit 1\\n' > .git/person; chmod +x .git/person
    git config user.name test; git config user.email test@example.invalid; git config commit.gpgSign false
    git commit -q --allow-empty -m first
    for key in core.editor sequence.editor core.askPass; do git config $key "$PWD/.git/person"; done`;
  execFileSync("sh", ["-c", setup], { cwd: dir, stdio: "ignore" });
  const output = await text("shell", { command });
  expect(output).toMatch(expected);
  expect(output).not.toContain("WAITING");
});
