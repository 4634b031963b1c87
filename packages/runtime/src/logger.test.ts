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
