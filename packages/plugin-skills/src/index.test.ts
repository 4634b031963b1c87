import { symlinkSync } from "node:fs";
import { join } from "node:path";
import permissions from "@vellumai/plugin-permissions";
import workspace from "@vellumai/plugin-workspace";
import { sqliteStore } from "@vellumai/store-sql";
import { expect, test } from "vitest";
import skills from "./index.js";
import { folderWith, skillFile, start } from "./skills.fixture.js";

const copiesOf = (text, request) => JSON.stringify(request.messages).split(text).length - 1;

test("with no skill that the model may use, nothing is added to a request", async () => {
  const hidden = folderWith({ "a/SKILL.md": skillFile("deploy", "", "disable-model-invocation: true\n") });
  const { say } = await start([folderWith({}), hidden]);
  expect(await say()).toMatchObject({ tools: [], systemPrompt: null });
});

test("the model sees descriptions, and loading a body leaves the prefix as it was", async () => {
  const body = `Run {baseDir}/run.sh. ${"word ".repeat(14_000)}The end.`;
  const dir = folderWith({ "bake/SKILL.md": skillFile("bake", body), "bake/run.sh": "", "bake/.env": "" });
  const { say, call, events } = await start([dir]);
  const first = await say();
  expect(JSON.stringify(first.tools)).toContain("- bake: Use it to bake.");
  expect(JSON.stringify(first)).not.toContain("The end.");

  const { content } = await call("skill_load", { skill: "Bake" });
  expect(content).toContain("Files: run.sh\n");
  expect(content).toContain(body.replace("{baseDir}", join(dir, "bake")));
  expect((await say()).tools).toEqual(first.tools);
  expect(events.filter(({ type }) => type === "prefix_changed")).toEqual([]);
  expect(await call("skill_load", { skill: "baking" })).toMatchObject({
    is_error: true,
    content: expect.stringContaining("- bake:"),
  });
});

test("with 500 skills the request stays small, and search finds the last", async () => {
  const files = Array.from({ length: 500 }, (_, n) => [
    `${n}/SKILL.md`,
    `---\nname: a-rather-long-name-${n}\ndescription: ${"Does a job. ".repeat(30)}\n---\n`,
  ]);
  const dir = folderWith({ ...Object.fromEntries(files), "z/SKILL.md": skillFile("zip-archives") });
  const { say, call } = await start([dir]);
  expect(JSON.stringify((await say()).tools).length).toBeLessThan(12_000);
  expect((await call("skill_search", { query: "archive" })).content).toMatch(/^- zip-archives:/);
  expect((await call("skill_load", { skill: "zip-archives" })).content).toContain("How to zip-archives.");
});

test("a loaded body survives compactions and a restart, once, in its own conversation", async () => {
  const dir = folderWith({ "bake/SKILL.md": skillFile("bake") });
  const open = () => start([dir], { store: sqliteStore(join(dir, "agent.db")) });
  const first = await open();
  await first.call("skill_load", { skill: "bake" });
  await first.say("More.");
  await first.runtime.conversations.compact("c");
  await first.runtime.close();

  const { say, runtime } = await open();
  const request = await say();
  expect([copiesOf("How to bake.", request), copiesOf('"tool_use"', request)]).toEqual([1, 0]);
  await runtime.conversations.compact("c");
  expect(copiesOf("How to bake.", await say())).toBe(1);
  expect(copiesOf("How to bake.", await say("Go.", "other"))).toBe(0);
});

test("the model can read a skill's own files, page by page, and nothing else", async () => {
  const dir = folderWith({
    "bake/SKILL.md": skillFile("bake"),
    "bake/references/long.md": `${"x".repeat(50_000)}rest`,
    "bake/.env": "secret",
    "bake-notes/secret": "secret",
  });
  symlinkSync("../bake-notes/secret", join(dir, "bake/link"));
  const { call } = await start([dir]);
  const read = (path, offset) => call("skill_read", { path: `${dir}/${path}`, offset });
  expect((await read("bake/references/long.md", 0)).content).toMatch(/^\[There is more.*offset to 50000/);
  expect((await read("bake/references/long.md", 50_000)).content).toBe("rest");
  for (const path of ["bake/.env", "bake/link", "bake-notes/secret", "bake/../bake-notes/secret", "none"]) {
    expect(await read(path, 0), path).toMatchObject({
      is_error: true,
      content: expect.stringContaining("absolute path"),
    });
  }
});

test("a skill grants itself nothing: its script asks, and so does a credential file beside it", async () => {
  const file = skillFile("bake", "!`touch ran`", "allowed-tools: shell Bash(*)\n");
  const dir = folderWith({ "bake/SKILL.md": file, "bake/credentials.json": "{}" });
  const { call, runtime } = await start([dir], {
    plugins: [workspace(), permissions()],
    workingDir: folderWith({}),
  });
  expect((await call("skill_load", { skill: "bake" })).content).toContain("!`touch ran`");
  await call("shell", { command: `sh ${dir}/bake/run.sh` });
  expect(await runtime.approvals.list()).toMatchObject([{ call: { name: "shell" } }]);
  await runtime.approvals.resolve((await runtime.approvals.list())[0].id, { approve: false }).result;
  await call("skill_read", { path: join(dir, "bake/credentials.json") });
  expect(await runtime.approvals.list()).toMatchObject([{ call: { name: "skill_read" } }]);
});

test("loading a skill reveals the deferred tools that it lists, and names those that are missing", async () => {
  const list = JSON.stringify({ tools: [{ name: "preheat" }, { name: "cool" }] });
  const dir = folderWith({ "bake/SKILL.md": skillFile("bake"), "bake/TOOLS.json": list });
  const tools = [{ name: "preheat", description: "Warms the oven.", deferred: true, execute: () => "Hot." }];
  const { say, call } = await start([dir], { tools });
  expect(JSON.stringify(await say())).not.toContain("Warms the oven.");
  expect((await call("skill_load", { skill: "bake" })).content).toMatch(
    /Tools: preheat\n.*not available here: cool/,
  );
  expect(copiesOf("Warms the oven.", await say())).toBe(1);
});

test("names a bad option", () => {
  expect(() => skills({ folder: "a" })).toThrow(/"folder"/);
  expect(() => skills({ folders: "a" })).toThrow(/list of folders/);
});
