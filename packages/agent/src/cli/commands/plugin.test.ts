import { expect, it } from "vitest";
import { hasSandbox } from "../../../../sandbox/src/sandbox.fixture.js";
import { modelServer } from "../../model-server.fixture.js";
import { jsonLines, sandbox } from "../command.fixture.js";

it("lists plugins in order with their problems, and turns them off and on", async () => {
  const { run } = sandbox({
    "workspace/plugins/early/package.json": { name: "early", order: "first" },
    "workspace/plugins/early/hooks/stop.js": "export default () => {};",
    "workspace/plugins/early/hooks/pre-modle-call.js": "export default () => {};",
    "project/plugins/uninvited/package.json": { name: "uninvited" },
  });
  const enabled = async () =>
    jsonLines((await run(["plugin", "list", "--json"])).stdout).filter((row) => row.enabled);
  const before = await enabled();
  expect(before[0]).toMatchObject({ name: "early", hooks: ["stop"], problems: [{ plugin: "early" }] });
  expect(before.map(({ name }) => name)).toContain("memory");
  expect(before.map(({ name }) => name)).not.toContain("uninvited");

  const changes = await Promise.all(
    ["early", "memory", "memroy"].map((name) => run(["plugin", "disable", name])),
  );
  expect(changes.map(({ status }) => status)).toEqual([0, 0, 2]);
  await run(["plugin", "enable", "early"]);
  expect(await enabled()).toEqual(before.filter(({ name }) => name !== "memory"));
});

it("warns at each start while nothing gates the tools", async () => {
  const { run } = sandbox({ "workspace/config.json": { defaults: { permissions: false } } });
  const { flags } = await modelServer("Hello.");
  expect((await run(["run", ...flags, "Hi"])).stderr).toContain("every tool runs without asking");
});

it("fails a check for warnings only with --strict", async () => {
  const { run } = sandbox({
    "project/p/package.json": {
      name: "p",
      files: ["./dist/**"],
      peerDependencies: { "@vellumai/plugin-api": "^0.8.0" },
    },
    "project/p/skills/a/SKILL.md": "---\nname: a\ndescription: Does a.\n---\nBody.",
    "project/p/routes/a.ts": "",
  });
  const [lenient, strict] = await Promise.all(
    [[], ["--strict"]].map((flag) => run(["plugin", "check", "p", ...flag])),
  );
  expect([lenient.status, strict.status]).toEqual([0, 1]);
  expect(lenient.stdout.match(/warning: .*/g)).toEqual([
    expect.stringContaining("not routes"),
    expect.stringContaining("leaves out skills"),
  ]);
});

it("reports a stray error, a blocked event loop and an exit", async () => {
  const { run } = sandbox({
    "project/a/package.json": { name: "a" },
    "project/a/hooks/stop.js": 'export default () => { Promise.reject(new Error("forgot")); };',
    "project/a/hooks/pre-compact.js":
      "export default () => { Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 150); };",
    "project/b/package.json": { name: "b" },
    "project/b/hooks/pre-compact.js": "export default () => process.exit(0);",
    "project/b/hooks/user-input.js": "export default () => ({ contents: [] });",
  });
  const [a, b] = await Promise.all(["a", "b"].map((dir) => run(["plugin", "check", dir])));
  expect(a).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/✗ stray errors\s+stop .*forgot.*✗ event loop/s),
  });
  expect(b).toMatchObject({ status: 1, stdout: expect.stringContaining("exited with code 0") });
  expect(b.stdout).toContain('warning: user-input: The hook cannot set "contents"');
});

it("lists where each plugin runs, what else it brings, and which cannot start", async () => {
  const { run } = sandbox({
    "workspace/plugins/inline/package.json": { name: "inline", isolate: false },
    "workspace/plugins/inline/hooks/stop.js": "export default () => {};",
    "workspace/plugins/sickly/package.json": { name: "sickly", critical: true },
    "workspace/plugins/sickly/hooks/init.js": 'export default () => { throw new Error("no database"); };',
    "workspace/plugins/extras/skills/a/SKILL.md": "---\nname: a\ndescription: Does a.\n---\nBody.",
    "workspace/plugins/extras/mcp.json": { mcpServers: { shop: { command: "shop" } } },
  });
  const { stdout } = await run(["plugin", "list"]);
  expect(stdout).toMatch(/\d\. inline .*\n +not isolated: .*"isolate": false/);
  expect(stdout).toMatch(/\d\. extras .*\n +skills: a\n +MCP servers: shop/);
  expect(stdout).toMatch(/cannot start: sickly .*in its own process.*no database/s);
});

it("lets a plugin from files take a default's place, but not leave the gate's rules unheeded", async () => {
  const { run } = sandbox({
    "workspace/plugins/memory/package.json": { name: "memory" },
    "workspace/plugins/memory/tools/own_memory.js": "export default { execute: () => '' };",
    "workspace/plugins/permissions/package.json": { name: "permissions" },
    "workspace/plugins/permissions/hooks/pre-tool-use.js": "export default () => {};",
  });
  const { flags, requests } = await modelServer("Hello.");
  const [plain, denying] = await Promise.all(
    [[], ["--deny", "shell"]].map((more) => run(["run", ...flags, ...more, "Hi"])),
  );
  expect(plain.status).toBe(0);
  const offered = requests[0].body.tools.map((tool) => tool.function.name);
  expect(offered.filter((name) => name.includes("memory"))).toEqual(["own_memory"]);
  expect(denying).toMatchObject({ status: 2, stderr: expect.stringContaining("would be ignored") });
});

it.runIf(hasSandbox)("checks a plugin under the permissions that it declares", async () => {
  const reading =
    'import fs from "node:fs"; fs.readFileSync(process.env.HOME + "/notes"); export default () => {};';
  const { run } = sandbox({
    notes: "",
    "project/p/package.json": { name: "p", critical: true, permissions: {} },
    "project/p/hooks/stop.js": reading,
  });
  expect((await run(["plugin", "check", "p"])).stdout).toMatch(/✗ loading.*permission "read".*notes"/s);
});

it("reads the files list of a manifest that has a byte-order mark", async () => {
  const { run } = sandbox({
    "project/p/package.json": '\ufeff{ "name": "p", "files": ["dist"] }',
    "project/p/skills/a/SKILL.md": "---\nname: a\ndescription: Does a.\n---\nBody.",
  });
  expect((await run(["plugin", "check", "p"])).stdout).toContain("leaves out skills");
});
