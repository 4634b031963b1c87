import { join } from "node:path";
import { memoryStore } from "@vellumai/runtime";
import { createHarness } from "@vellumai/testing";
import { expect, it, onTestFinished } from "vitest";
import { isolate } from "../index.js";
import { folder } from "../workspace.fixture.js";
import { decode, encode } from "./codec.js";
import { checkSize, lineReader } from "./protocol.js";
import { ofType, puppet } from "./puppet.fixture.js";

it("refuses a message that is too long, has too many objects, or is nested too deep", () => {
  const take = lineReader(() => {}, 10);
  take(Buffer.from("short\n12345678"));
  expect(() => take(Buffer.from("901"))).toThrow("at most 64 MB");
  expect(() => checkSize(`[${"{},".repeat(2e6)}0]`)).toThrow("two million objects");
  const deep = JSON.parse(`${"[".repeat(600)}${"]".repeat(600)}`);
  for (const convert of [encode, decode]) expect(() => convert(deep)).toThrow("more than 500 deep");
});

it("fails only the call whose answer is too large, and replaces a process that writes nonsense", async () => {
  const world = await puppet();
  onTestFinished(world.close);
  world.pull({
    act: () => "x".repeat(2 ** 26),
    once() {
      process.getBuiltinModule("node:fs").writeSync(4, "Not JSON.\n");
      return new Promise(() => {});
    },
  });
  expect((await world.send("act")).text).toContain("at most 64 MB");
  expect(ofType(world.harness.events, "plugin_fault")).toEqual([]);
  expect((await world.send("call once {}")).text).toContain("sent a bad message");
  expect((await world.send("Hello.")).events.map(({ type }) => type)).not.toContain("hook_failed");
});

it("refuses an answer of the host's that is too large", async () => {
  const store = memoryStore();
  store.values.scan = async () => Array(65).fill({ key: "k", value: "x".repeat(2 ** 20) });
  const world = await puppet({ store });
  onTestFinished(world.close);
  world.pull({ act: async (_, { host }) => (await host.store.scan()).length });
  expect((await world.send("act")).text).toContain("answer is over 64 MB");
});

it("works through a wrapper command, which is closed after the process has ended", async () => {
  const dir = folder({
    "p.js": 'export default { hooks: { "pre-model-call": () => ({ systemPrompt: process.env.VIA }) } };',
  });
  let closed = 0;
  const wrap = ({ command, args, ...rest }) => ({
    ...rest,
    command: "sh",
    args: ["-c", 'VIA=sh "$@"; exit $?', "sh", command, ...args],
    close: () => closed++,
  });
  const harness = await createHarness({ plugins: [await isolate(join(dir, "p.js"), { wrap })] });
  expect((await harness.send("Hi").finally(harness.close)).requests[0].systemPrompt).toBe("sh");
  expect(closed).toBe(1);
});
