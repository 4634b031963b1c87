import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createHarness, toolCall } from "@vellumai/testing";
import { expect, it, onTestFinished, vi } from "vitest";
import { isolate, listPlugins, loadPlugin, loadPlugins } from "../index.js";
import { folder, plugin, prompting } from "../workspace.fixture.js";
import { ofType, puppet } from "./puppet.fixture.js";

const until = (check) => vi.waitFor(check, { timeout: 30_000, interval: 10 });
const isAlive = (pid) => {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
};
const init = (_, { note }) => note(process.pid);

async function start(options) {
  const world = await puppet(options);
  onTestFinished(world.close);
  return world;
}

it("fails only the hook that is stuck, and runs those before and behind it again", async () => {
  const world = await start({ limits: { hookTimeoutMs: 1500 } });
  world.pull({
    async "user-prompt-submit"({ prompt, latestMessages }, { note, state }) {
      note(prompt);
      if (prompt === "Before." && !state.isNew) await new Promise(() => {});
      // Only promises run, with pauses that spare the CPU.
      const cell = new Int32Array(new SharedArrayBuffer(4));
      for (let n = 0; prompt === "Bad." && n < 3000; n++) await Atomics.wait(cell, 0, 0, 10);
      latestMessages.at(-1).content[0].text += " Vetted.";
    },
    init: (_, { state }) => void (state.isNew = true),
  });
  const turns = [world.send("Before."), world.send("Bad.")];
  await until(() => expect(world.notes()).toContain("Bad."));
  turns.push(world.send("Behind."));

  const [before, bad, behind] = await Promise.all(turns);
  expect([before.text, bad.text, behind.text]).toEqual([
    "Heard: Before. Vetted.",
    "Heard: Bad.",
    "Heard: Behind. Vetted.",
  ]);
  expect(ofType(world.harness.events, "hook_failed")).toMatchObject([{ conversationId: bad.conversationId }]);
  expect(world.notes().filter((note) => note === "Bad.")).toHaveLength(2);
});

it("never starts a tool twice, and runs one that had not started", async () => {
  const world = await start();
  world.pull({
    async once({ who }, _, { note }) {
      note(who);
      if (who === "exits") process.exit(3);
      if (who === "crashes") process.kill(process.pid, "SIGKILL");
      await new Promise((done) => setTimeout(done, who === "running" ? 300 : 0));
      return "Ran.";
    },
  });
  const act = (who) => world.plugin.tools[1].execute({ who }, {}).catch((error) => error.message);
  const mayHaveRun = expect.stringMatching(/may not have caused. It may have run/);
  const [exit, crash] = ["exits", "crashes"].map((culprit) => ["running", culprit, "waiting"]);
  expect(await Promise.all(exit.map(act))).toEqual([
    "Ran.",
    "The plugin's process exited with code 3.",
    "Ran.",
  ]);
  expect(await Promise.all(crash.map(act))).toEqual([mayHaveRun, mayHaveRun, "Ran."]);
  expect(world.notes()).toEqual([...exit, ...crash]);
});

it("tells the runtime when a tool that was given up on has really ended", async () => {
  const world = await start({ limits: { toolTimeoutMs: 100 } });
  world.pull({
    act: (_, { signal }, { note }) =>
      new Promise((done) =>
        signal.addEventListener("abort", () => setTimeout(() => done(note("ended")), 300)),
      ),
  });
  const { execute } = world.plugin.tools[0];
  let work = Promise.resolve();
  const watched = {
    name: "watched",
    execute: (...args) => {
      work = execute(...args);
      return work;
    },
  };
  await world.harness.runtime.plugins.load({ name: "outer", tools: [watched] });
  expect((await world.send("call watched {}")).text).toContain("timed out");
  await work;
  expect(world.notes()).toEqual(["ended"]);
});

it("tries suspects apart when the code that ended it belongs to no call", async () => {
  const init = (_, { state }) => void setInterval(() => state.isPoisoned && process.exit(1), 5);
  const world = await start({ strings: { init } });
  world.pull({
    init,
    async "user-prompt-submit"({ prompt }, { state }) {
      state.isPoisoned ||= prompt === "Bad.";
      await new Promise((done) => setTimeout(done, 300));
    },
  });
  const [bad] = await Promise.all([world.send("Bad."), world.send("Good.")]);
  expect(ofType(world.harness.events, "hook_failed")).toMatchObject([{ conversationId: bad.conversationId }]);
});

it("fails a critical plugin closed for the culprit alone, and takes back what the old process had set up", async () => {
  const init = ({ host }, { note }) => {
    host.tools.add({ name: "kept", execute: () => String(process.pid) });
    host.subscribe(({ type }) => type === "turn_completed" && note(type));
  };
  const world = await start({ manifest: { critical: true }, strings: { init } });
  world.pull({
    init,
    "pre-model-call"({ host, messagesView }) {
      if (messagesView[0].content[0].text !== "Bad.") return;
      host.tools.add({ name: "lost", execute: () => "" });
      process.kill(process.pid, "SIGKILL");
    },
  });
  expect(await world.send("Bad.")).toMatchObject({ exitReason: "aborted_by_hook", requests: [] });
  const { text, requests } = await world.send("call kept {}");
  expect(text).toMatch(/^Heard: \d+$/);
  expect(requests[0].tools.map(({ name }) => name)).not.toContain("lost");
  await until(() => expect(world.notes()).toEqual(["turn_completed"]));
  expect(ofType(world.harness.events, "plugin_fault")).toMatchObject([
    {
      plugin: "puppet",
      hook: "pre-model-call",
      cause: "process_ended",
      message: expect.stringContaining("SIGKILL"),
    },
  ]);
});

it("replaces a process that ends while idle, and leaves none after close", async () => {
  const world = await start({ strings: { init } });
  process.kill(world.notes()[0], "SIGKILL");
  await until(() => expect(world.notes()).toHaveLength(2));
  expect((await world.send("Hello.")).events.map(({ type }) => type)).not.toContain("hook_failed");
  await world.harness.close();
  expect(world.notes().filter(isAlive)).toEqual([]);
});

it("ends a child that is stuck when its parent is killed", async () => {
  const init =
    "export default () => { console.log(String(process.pid)); for (const end = Date.now() + 40_000; Date.now() < end; ); };";
  const dir = folder(plugin("p", { "hooks/init.js": init }));
  const program = `import { loadPlugins } from "${new URL("../../dist/index.js", import.meta.url)}";
    await (await loadPlugins(process.argv[1])).plugins[0].hooks.init({});`;
  const parent = spawn(process.execPath, ["--input-type=module", "-e", program, dir]);
  onTestFinished(() => parent.kill("SIGKILL"));
  const pid = Number.parseInt(await once(parent.stderr, "data"), 10);
  expect(isAlive(pid)).toBe(true);
  parent.kill("SIGKILL");
  await until(() => expect(isAlive(pid)).toBe(false));
});

it.each([
  [{ isolate: true }, "isolates every plugin"],
  [{}, "keeps MODEL from every plugin"],
])(
  "gives a process only the variables that its manifest names, and lets a host with %j overrule it",
  async (host, rule) => {
    const given = {
      DB_PASS: "a",
      GITHUB_PAT: "b",
      QUEUE: "amqp://u:p@x",
      MODEL: "c",
      WEATHER: "d",
      TZ: "UTC",
    };
    for (const [name, value] of Object.entries(given)) vi.stubEnv(name, value);
    onTestFinished(vi.unstubAllEnvs);
    const hook = prompting(
      `Object.keys(process.env).filter((name) => name in ${JSON.stringify(given)}).sort()`,
    );
    const dir = folder({
      ...plugin("p", { "hooks/pre-model-call.ts": hook }, { env: ["WEATHER", "MODEL"], isolate: false }),
      ...plugin(
        "tracer",
        { "i.js": "export default { instrument: (_, next) => next() };" },
        { main: "i.js" },
      ),
    });
    const { plugins, problems } = await loadPlugins(dir, { ...host, secretEnv: ["MODEL"] });
    const harness = await createHarness({ plugins });
    expect((await harness.send("Hi").finally(harness.close)).requests[0].systemPrompt).toBe("TZ,WEATHER");
    expect(plugins.map(({ name }) => name)).toEqual(["p"]);
    expect(problems.map(({ plugin, message }) => `${plugin}: ${message}`).sort()).toEqual([
      expect.stringMatching(/^p: It is not given MODEL/),
      expect.stringMatching(/^p: Its "isolate": false is refused/),
      `tracer: This host ${rule}, but it has an instrument.`,
    ]);
  },
);

it("points at the plugin's own line, for a throw and for a stray error", async () => {
  const hook = `interface A {\n  a: 1;\n}\nexport default (): void => {\n  void Promise.reject(new Error("Stray."));\n  throw new Error("Thrown.");\n};`;
  const dir = folder(plugin("p", { "hooks/turn-begin.ts": hook }));
  const harness = await createHarness({
    plugins: [(await loadPlugin(join(dir, "plugins/p"), { isolate: true })).plugin],
  });
  await harness.send("Hi").finally(harness.close);
  expect(harness.logs.map(({ fields }) => /turn-begin\.ts:(\d+)/.exec(fields.where)[1]).sort()).toEqual([
    "5",
    "6",
  ]);
  expect(ofType(harness.events, "plugin_fault")).toMatchObject([
    {
      plugin: "p",
      hook: "turn-begin",
      cause: "unhandled_rejection",
      message: "Stray.",
      conversationId: "conversation-1",
    },
  ]);
});

it("says which plugins run in this process, and which cannot start", async () => {
  const stop = { "hooks/stop.js": "export default () => {};" };
  const dir = folder({
    ...plugin("apart", stop),
    ...plugin("asked", stop, { isolate: false }),
    ...plugin("tracer", { "i.js": "export default { instrument: (_, next) => next() };" }, { main: "i.js" }),
    ...plugin("quitter", { "hooks/stop.js": "process.exit(7);" }),
  });
  expect(Object.fromEntries((await listPlugins(dir)).map((row) => [row.name, row]))).toMatchObject({
    apart: { isolated: true, notIsolatedBecause: null, canStart: true },
    asked: { isolated: false, notIsolatedBecause: expect.stringContaining('"isolate": false') },
    tracer: { isolated: false, notIsolatedBecause: expect.stringContaining("instrument") },
    quitter: { canStart: false, problems: [{ message: expect.stringContaining("code 7") }] },
  });
});

it("isolates any module, with a process for each runtime that it serves", async () => {
  const dir = folder({
    "made.ts": `export default ({ word }) => ({ name: "made", critical: true, hooks: {
      "pre-model-call": () => ({ systemPrompt: word + process.pid }) } });`,
    "tracer.js": "export default { name: 't', instrument() {} };",
  });
  const made = await isolate(join(dir, "made.ts"), { config: { word: "pid " } });
  expect(made).toMatchObject({ name: "made", critical: true });
  const harnesses = await Promise.all([1, 2].map(() => createHarness({ plugins: [made] })));
  const turns = await Promise.all(harnesses.map((harness) => harness.send("Hi").finally(harness.close)));
  const prompts = turns.map(({ requests }) => requests[0].systemPrompt);
  expect(prompts).toEqual([expect.stringMatching(/^pid \d+$/), expect.stringMatching(/^pid \d+$/)]);
  expect(new Set([...prompts, `pid ${process.pid}`]).size).toBe(3);

  await expect(isolate(join(dir, "tracer.js"))).rejects.toThrow("instrument");
  await expect(isolate(join(dir, "none.js"))).rejects.toMatchObject({ code: "invalid_plugin" });
});

it("keeps one process for a plugin that is loaded again and again, and never started", async () => {
  const dir = folder({
    "package.json": '{ "name": "again", "type": "module" }',
    "tools/pid.js": "export default { description: String(process.pid), execute: () => 'Ran.' };",
  });
  const load = async () => (await loadPlugin(dir)).plugin;
  const [first, second] = [await load(), await load()];
  const pids = [first, second].map(({ tools }) => Number(tools[0].description));
  await until(() => expect(pids.map(isAlive)).toEqual([false, true]));

  const harness = await createHarness({ plugins: [first], script: [toolCall("pid"), "Done."] });
  onTestFinished(() => harness.close());
  expect((await harness.send("Go.")).toolResults[0].content).toBe("Ran.");
});

it("says how a critical hook's process ended, and nothing that the hook wrote", async () => {
  const world = await start({ manifest: { critical: true } });
  world.pull({
    "user-prompt-submit"({ prompt }) {
      if (prompt === "Exit.") process.exit(3);
      process.getBuiltinModule("node:fs").writeSync(4, `${prompt}\n`);
      return new Promise(() => {});
    },
  });
  for (const prompt of ["Exit.", "Secret."]) await world.send(prompt);
  expect(ofType(world.harness.events, "hook_failed").map(({ message }) => message)).toEqual([
    "its process exited with code 3",
    "its process sent a bad message, and was ended",
  ]);
});
