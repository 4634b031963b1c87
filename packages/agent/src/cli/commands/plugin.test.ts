import { expect, it } from "vitest";
import { modelServer } from "../../model-server.fixture.js";
import { jsonLines, sandbox } from "../command.fixture.js";

it("writes a plugin that passes its check, and fails a faulty one", async () => {
  const { run } = sandbox({
    "project/bad/package.json": { name: "bad" },
    "project/bad/hooks/stop.js": 'export default () => { throw new Error("oops"); };',
  });
  expect((await run(["plugin", "new", "greeter"])).status).toBe(0);
  const [good, bad] = await Promise.all(["greeter", "bad"].map((dir) => run(["plugin", "check", dir])));
  expect(good).toMatchObject({ status: 0, stdout: expect.not.stringContaining("✗") });
  expect(bad).toMatchObject({ status: 1, stdout: expect.stringContaining("oops") });
});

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
