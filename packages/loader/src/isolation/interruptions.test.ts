import { expect, it, vi } from "vitest";
import { ofType, puppet } from "./puppet.fixture.js";

const until = (check) => vi.waitFor(check, { timeout: 30_000, interval: 10 });
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** They run side by side, since most of their time is spent waiting for a process. */
function test(name, options, work) {
  it.concurrent(name, async ({ onTestFinished }) => {
    const world = await puppet(options);
    onTestFinished(world.close);
    await work(world);
  });
}

test("makes each write of a hook that runs again once, under the same key of its own", {}, async (world) => {
  world.pull({
    async stop({ host, scope, idempotencyKey, messages }, { note, state }) {
      const isBad = messages[0].content[0].text === "Bad.";
      if (isBad) process.exit(1);
      const key = `count/${scope.conversationId}`;
      const count = ((await host.store.get(key))?.value ?? 0) + 1;
      await host.store.write([{ key, value: count }]);
      await host.store.write([{ key: `line/${crypto.randomUUID()}`, value: { key, at: Date.now() } }]);
      const id = Math.random().toString(36).slice(2);
      await host.store.write([{ key: `log/x${id}1`, value: { key, id } }]);
      const { turnId } = await host.notify(scope.conversationId, id, { at: Date.now() + 1e6 });
      note([idempotencyKey, count, turnId]);
      if (state.isFirst) await new Promise(() => {});
    },
    "user-input": (_, { state }) => void (state.isFirst = true),
  });
  const turns = times(5, () => world.send("Good."));
  await until(() => expect(world.notes()).toHaveLength(5));
  await Promise.all([...turns, world.send("Bad.")]);

  const notes = world.notes().map(String);
  expect(notes.slice(5).sort()).toEqual(notes.slice(0, 5).sort());
  world.pull({
    act: async (_, { host }) => (await host.store.scan()).map(({ value }) => value.key ?? value),
  });
  const stored = JSON.parse((await world.send("act")).toolResults[0].content).sort();
  expect(stored).toEqual([...times(5, () => 1), ...times(10, (index) => `count/c${1 + (index >> 1)}`)]);
});

test("spares the call that ran last if another's memory was what ended the process", {}, async (world) => {
  world.pull({
    async "user-prompt-submit"({ prompt, latestMessages }, { state, note }) {
      note(prompt);
      state.isFull ||= prompt === "Bad.";
      await new Promise((done) => setTimeout(done, prompt === "Bad." ? 1000 : 100));
      if (state.isFull) process.kill(process.pid, "SIGKILL");
      latestMessages.at(-1).content[0].text = "Vetted.";
    },
  });
  const [bad, ...good] = await Promise.all(["Bad.", "A.", "B."].map((prompt) => world.send(prompt)));
  expect(good.map(({ text }) => text)).toEqual(["Heard: Vetted.", "Heard: Vetted."]);
  expect(ofType(world.harness.events, "hook_failed")).toMatchObject([{ conversationId: bad.conversationId }]);
});

test("serves others beside a tool that blocks, and lets that tool finish", {}, async (world) => {
  world.pull({
    async *act(_, __, { state, note }) {
      note("act");
      yield "One.";
      if (state.isFirst) await new Promise(() => {});
      yield "Two.";
    },
    once({ until }, _, { note }) {
      note(until ? "blocking" : "behind");
      const { readFileSync } = process.getBuiltinModule("node:fs");
      const pause = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
      while (until && !readFileSync(note.file, "utf8").includes(until)) pause();
      return "Ran.";
    },
    "user-input": (_, { state }) => void (state.isFirst = true),
  });
  const idempotent = world.send("act");
  await until(() => expect(world.notes()).toEqual(["act"]));
  const blocking = world.send('call once {"until":"behind"}');
  await until(() => expect(world.notes()).toContain("blocking"));
  const behind = world.send("call once {}");
  expect((await Promise.all([idempotent, blocking, behind])).map(({ text }) => text)).toEqual([
    "Heard: One.Two.",
    "Heard: Ran.",
    "Heard: Ran.",
  ]);
  expect(world.notes().sort()).toEqual(["act", "act", "behind", "blocking"]);
});

test("does not take the slow first call of each new process for another that is stuck", {}, async (world) => {
  world.pull({
    "user-prompt-submit"(_, { state, note }) {
      const block = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
      note(process.pid);
      if (!state.isReady) block(state.isFirst ? 30_000 : 450);
      state.isReady = true;
    },
    "user-input": (_, { state }) => void (state.isFirst = true),
  });
  await Promise.all(times(30, () => world.send("Hello.")));
  expect(ofType(world.harness.events, "hook_failed")).toEqual([]);
  expect(new Set(world.notes()).size).toBeLessThan(25);
});

const FAULTS = {
  "a hook exits": "Exit.",
  "a hook's regular expression never ends": "Spin.",
  "another tool blocks for good": 'call once {"blocks":true}',
};
for (const [name, prompt] of Object.entries(FAULTS)) {
  test(`lets a tool that waits finish when ${name}`, {}, async (world) => {
    world.pull({
      async once({ blocks }, { host }, { note, state }) {
        state.isBroken ||= blocks;
        if (blocks) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 30_000);
        note("started");
        while (!state.isBroken) await new Promise((done) => setTimeout(done, 20));
        await host.store.write([{ key: "paid", value: 1 }]);
        return "Paid.";
      },
      async "user-prompt-submit"({ prompt }, { state }) {
        // Only beside the tool, so that the test need not wait for it to fail alone.
        if (prompt.startsWith("call")) state.hasTool = true;
        else if (state.hasTool) {
          state.isBroken = true;
          await null;
          if (prompt === "Exit.") process.exit(1);
          /(a+)+$/.test(`${"a".repeat(60)}!`);
        }
      },
    });
    const paying = world.send("call once {}");
    await until(() => expect(world.notes()).toEqual(["started"]));
    const [paid, culprit] = await Promise.all([paying, world.send(prompt)]);
    expect(paid.text).toBe("Heard: Paid.");
    expect(culprit.text).toMatch(prompt.startsWith("call") ? "this call was stopped" : `Heard: ${prompt}`);
    const [ended, ...losses] = ofType(world.harness.events, "plugin_fault");
    expect(ended).toMatchObject({ cause: "process_ended" });
    for (const { message } of losses) expect(message).toContain("lost what it had in memory (state in");
    expect(world.notes()).toEqual(["started"]);
  });
}

test("makes large calls wait their turn, and lets small ones past", {
  manifest: { maxMemoryMb: 64 },
}, async (world) => {
  world.pull({
    async "user-input"({ content: [block] }, { state, note }) {
      const isLarge = block.text.length > 1e6;
      state.held = (state.held ?? 0) + Number(isLarge);
      note(state.held);
      while (isLarge && !state.hasSmall) await new Promise((done) => setTimeout(done, 10));
      state.hasSmall = true;
      state.held -= Number(isLarge);
      block.text = block.text.slice(0, 7).replace("secret", "***");
    },
  });
  const large = times(25, () => world.send(`secret ${"x".repeat(3e6)}`));
  await until(() => expect(world.notes()).not.toEqual([]));
  const turns = await Promise.all([...large, world.send("secret ")]);
  expect(new Set(turns.map(({ text }) => text))).toEqual(new Set(["Heard: *** "]));
  expect(Math.max(...world.notes())).toBe(1);
});

const listen = ({ host }, { note, state }) => {
  const hear = ({ conversationId }) => (state.isFirst ? new Promise(() => {}) : note(conversationId));
  host.subscribe(hear, { types: ["turn_completed"] });
};

test("tells a listener from init of each event once, across a restart", {
  strings: { init: listen },
}, async (world) => {
  world.pull({ init: listen, "user-input": (_, { state }) => void (state.isFirst = true) });
  await world.send("A.");
  world.pull({ init: listen, "turn-end": ({ scope }) => scope.context.isBad && process.exit(1) });
  await world.send("B.", { context: { isBad: true } });
  await world.send("C.");
  await until(() => expect(world.notes().sort()).toEqual(["c1", "c2", "c3"]));
});

/** Holds a port that the system chose, as long as its process lives. */
const holdPort = (_, { note }) => {
  const { existsSync, readFileSync, writeFileSync } = process.getBuiltinModule("node:fs");
  const file = new URL("port", note.file);
  const server = process.getBuiltinModule("node:net").createServer();
  const port = existsSync(file) ? Number(readFileSync(file, "utf8")) : 0;
  return new Promise((done, fail) =>
    server
      .on("error", fail)
      .listen(port, "127.0.0.1", () => done(writeFileSync(file, `${server.address().port}`))),
  );
};

test("finds the cause in a plugin that cannot run twice at once", {
  strings: { init: holdPort },
}, async (world) => {
  world.pull({
    init: holdPort,
    async "user-prompt-submit"({ prompt, latestMessages }) {
      await new Promise((done) => setTimeout(done, prompt === "Bad." ? 50 : 100));
      if (prompt === "Bad.") process.exit(1);
      latestMessages.at(-1).content[0].text = "Vetted.";
    },
  });
  const [bad, good] = await Promise.all([world.send("Bad."), world.send("Good.")]);
  expect(good.text).toBe("Heard: Vetted.");
  expect(ofType(world.harness.events, "hook_failed")).toMatchObject([{ conversationId: bad.conversationId }]);
});
