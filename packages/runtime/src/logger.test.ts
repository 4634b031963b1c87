import { spawnSync } from "node:child_process";
import { scriptedProvider } from "@vellumai/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { createRuntime } from "./index.js";
import { plugin, start } from "./runtime.fixture.js";

test("the default logger writes warnings as lines of JSON, with errors and cycles", async () => {
  const written = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => written.mockRestore());
  const cycle = {};
  cycle.self = cycle;
  const init = ({ logger }) => {
    logger.info("Unseen.");
    logger.warn({ err: new RangeError("Far."), cycle }, "Seen.");
    logger.error(new TypeError("Alone."));
  };
  const profiles = { main: { provider: scriptedProvider([]) } };
  await (await createRuntime({ profiles, plugins: [plugin("p", { init })] })).close();
  expect(written.mock.calls.map(([line]) => JSON.parse(line))).toMatchObject([
    {
      level: 40,
      plugin: "p",
      msg: "Seen.",
      err: { type: "RangeError" },
      cycle: { self: expect.stringContaining("Circular") },
    },
    { level: 50, plugin: "p", msg: "Alone.", type: "TypeError" },
  ]);
});

test("a listener or instrument that throws is logged with its type and place, and none of its words", async () => {
  const careless = () => {
    throw new RangeError("Secret.");
  };
  const { runtime, ask, logs } = await start(["Hi"], { plugins: [{ name: "p", instrument: careless }] });
  runtime.subscribe(careless);
  await ask();
  const trace = { threw: "RangeError", where: expect.stringContaining("logger.test.ts") };
  for (const word of ["listener", "instrument"]) {
    expect(logs.find(({ message }) => message.includes(word))).toMatchObject(trace);
  }
  expect(JSON.stringify(logs)).not.toContain("Secret");
});

test("pino is loaded by the first line, which is written even if the process exits at once", () => {
  const program = `
    import { createRequire } from "node:module";
    import { createRuntime } from "./dist/index.js";
    const report = () => console.log(Object.keys(createRequire(import.meta.url).cache).some((file) => file.endsWith("browser.js")));
    const init = ({ logger }) => (report(), logger.warn("Last words."), report(), process.exit());
    const provider = { name: "p", model: "m", sendMessage() {} };
    await createRuntime({ profiles: { main: { provider } }, plugins: [{ name: "p", hooks: { init } }] });`;
  const options = { cwd: new URL("..", import.meta.url), encoding: "utf8" };
  const { stdout, stderr } = spawnSync(process.execPath, ["--input-type=module", "-e", program], options);
  expect(stdout).toBe("false\ntrue\n");
  expect(JSON.parse(stderr)).toMatchObject({ level: 40, msg: "Last words." });
});
