// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are the files' own placeholders
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import permissions from "@vellumai/plugin-permissions";
import workspace from "@vellumai/plugin-workspace";
import { sqliteStore } from "@vellumai/store-sql";
import { expect, onTestFinished, test, vi } from "vitest";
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
      content: expect.stringContaining("Give the path of a file"),
    });
  }
});

test("a skill can read what it names in its plugin, but never the plugin's settings, data or other files", async () => {
  const body = ["shared/x.md", "config.json", "data/y"]
    .map((path) => `\${CLAUDE_PLUGIN_ROOT}/${path}`)
    .join(" ");
  const secrets = ["config.json", "data/y", "hooks/init.ts", "shared/.env", "skills/own/SKILL.md"];
  const dir = folderWith({
    ...Object.fromEntries(secrets.map((path) => [path, "secret"])),
    "skills/own/SKILL.md": skillFile("own", "secret", "disable-model-invocation: true\n"),
    "skills/group/bake/SKILL.md": skillFile("bake", body),
    "shared/x.md": "Shared.",
  });
  const { call } = await start([], { from: [{ name: "oven", dir }] });
  expect((await call("skill_load", { skill: "bake" })).content).toContain(`${dir}/shared/x.md`);
  for (const path of [`${dir}/shared/x.md`, "${CLAUDE_PLUGIN_ROOT}/shared/x.md", "../../../shared/x.md"])
    expect((await call("skill_read", { path })).content, path).toBe("Shared.");
  for (const path of secrets)
    expect((await call("skill_read", { path: `${dir}/${path}` })).is_error, path).toBe(true);

  const standalone = await start([join(dir, "skills")]);
  expect((await standalone.call("skill_read", { path: `${dir}/shared/x.md` })).is_error).toBe(true);
});

test("a relative path is read, and gates see the absolute one", async () => {
  const dir = folderWith({
    "a/SKILL.md": skillFile("a"),
    "a/both.md": "Of a.",
    "b/SKILL.md": skillFile("b"),
    "b/both.md": "Of b.",
    "b/docs/one.md": "One.",
  });
  const seen = [];
  const gate = { name: "gate", hooks: { "pre-tool-use": ({ call }) => void seen.push(call.input.path) } };
  const { call } = await start([dir], { plugins: [gate] });
  expect((await call("skill_read", { path: "docs/one.md" })).content).toBe("One.");
  expect(seen).toEqual([join(dir, "b/docs/one.md")]);
  expect((await call("skill_read", { path: "both.md" })).content).toContain('Name one with "skill"');
  expect((await call("skill_read", { path: "both.md", skill: "b" })).content).toBe("Of b.");
});

test("a skill whose files are links, to its source or into the Nix store, is listed and read", async () => {
  const source = folderWith({ "bake/SKILL.md": skillFile("bake"), "bake/docs/a.md": "A.", secret: "secret" });
  const [store, dir] = [folderWith({ "abc-b.md": "B." }), folderWith({})];
  vi.stubEnv("NIX_STORE_DIR", store);
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const name of ["SKILL.md", "docs"]) symlinkSync(join(source, "bake", name), join(dir, name));
  symlinkSync(join(store, "abc-b.md"), join(dir, "b.md"));
  symlinkSync(source, join(dir, "out"));
  symlinkSync(dir, join(dir, "loop"));
  const { call } = await start([dir]);
  expect((await call("skill_load", { skill: "bake" })).content).toContain("Files: b.md, docs/a.md\n");
  const read = async (path) => (await call("skill_read", { path: join(dir, path) })).content;
  expect([await read("docs/a.md"), await read("b.md")]).toEqual(["A.", "B."]);
  expect(await read("out/secret")).toContain("Give the path of a file");
});

test("plugins' skills that share a name are each reachable, and the user's own keeps the short one", async () => {
  const from = ["mail", "chat"].map((name) => ({
    name,
    dir: folderWith({
      "skills/configure/SKILL.md": skillFile("configure", `Set up ${name}.`),
      "skills/only/SKILL.md": skillFile(`use-${name}`),
    }),
  }));
  const { say, call } = await start([folderWith({ "SKILL.md": skillFile("configure", "Mine.") })], { from });
  expect((await say()).tools[0].description.match(/(?<=^- )\S+(?=:)/gm)).toEqual([
    "chat:configure",
    "configure",
    "mail:configure",
    "use-chat",
    "use-mail",
  ]);
  const bodies = {
    configure: "Mine.",
    "chat:configure": "Set up chat.",
    "Mail:use-mail": "How to use-mail.",
  };
  for (const [skill, body] of Object.entries(bodies))
    expect((await call("skill_load", { skill })).content).toContain(body);
});

test("/name loads a skill for the user, with its arguments as earlier hooks left them", async () => {
  const dir = folderWith({
    "a/SKILL.md": skillFile("deploy", "Ship $ARGUMENTS now.", "disable-model-invocation: true\n"),
    "b/SKILL.md": skillFile("inner", "Inner.", "user-invocable: false\n"),
  });
  const mask = ({ latestMessages }) => {
    for (const block of latestMessages.at(-1).content) block.text = block.text.replace("hunter2", "***");
  };
  const plugins = [{ name: "mask", order: "first", hooks: { "user-prompt-submit": mask } }];
  const { say, call, runtime, provider } = await start([dir], { plugins });
  const request = await say("/Deploy $& {baseDir} hunter2", "d");
  expect([copiesOf("Ship $& {baseDir} *** now.", request), copiesOf("hunter2", request)]).toEqual([1, 0]);
  expect(JSON.stringify(await runtime.conversations.transcript("d"))).not.toContain("Ship");

  for (const prompt of ["/inner", "/deployment", " /deploy", "/"])
    expect(copiesOf("Skill: ", await say(prompt))).toBe(0);
  await runtime.notify("c", "/deploy it").result;
  expect(copiesOf("Ship", provider.requests.at(-1))).toBe(0);
  expect((await call("skill_load", { skill: "deploy" })).is_error).toBe(true);
});

test.each([60, 103, 250])(
  "with %i skills, descriptions are shortened only as far as the room asks",
  async (count) => {
    const files = Array.from({ length: count }, (_, n) => [
      `skill-name-${n}/SKILL.md`,
      `---\ndescription: ${"Does a job. ".repeat(30)}\n---\n`,
    ]);
    const { say } = await start([folderWith(Object.fromEntries(files))]);
    const list = (await say()).tools[0].description.match(/^- .*: Does a job.*/gm) ?? [];
    expect(list).toHaveLength(count);
    expect(list.join("\n").length).toSatisfy((size) => size <= 10_000 && size > 10_000 - count);
  },
);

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
