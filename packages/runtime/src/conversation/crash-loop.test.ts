import { expect, test } from "vitest";
import { memoryStore } from "../index.js";
import {
  expireLease,
  latch,
  mortal,
  never,
  nextTask,
  plugin,
  start,
  tool,
  toolCall,
} from "../runtime.fixture.js";

const said = (messages) => messages.at(-1).content[0].text;

/** Processes that follow one another on one store. `setUp(die)` gives each its options. */
function succession(setUp) {
  const store = memoryStore();
  return {
    store,
    async next(ids) {
      // The last process's leases run out, and were never released.
      for (const id of ids) await store.leases.acquire(id, 0, true);
      const [view, died] = [mortal(store), latch()];
      const die = () => nextTask().then(view.crash).then(died.open).then(never);
      const { script, ...options } = setUp(die);
      return { ...(await start(script, { ...options, store: view, limits: { hookTimeoutMs: 200 } })), died };
    },
  };
}

const inHook = (die) => ({
  script: () => "Fine",
  plugins: [
    plugin("innocent", { "pre-model-call": () => {} }),
    plugin("regex", {
      "user-prompt-submit": (ctx) =>
        JSON.stringify(ctx.latestMessages).includes("Poison") ? die() : undefined,
    }),
  ],
});

const inTool = (die) => ({
  script: ({ messages }) => (said(messages) === "Poison" ? toolCall("crunch") : "Fine"),
  plugins: [plugin("innocent", { "pre-tool-use": () => {} })],
  tools: [tool("crunch", die, { idempotent: true })],
});

test.each([
  ['the user-prompt-submit hook of plugin "regex"', inHook],
  ['the tool "crunch"', inTool],
])(
  "a turn that kills three processes in %s is ended, and the conversation goes on",
  async (culprit, setUp) => {
    const { next } = succession(setUp);
    for (let death = 0; death < 3; death++) {
      const { runtime, ask, died } = await next(["c"]);
      (death === 0 ? ask("Poison") : runtime.resume("c").result).catch(() => {});
      await died;
    }
    const { runtime, ask } = await next(["c"]);
    expect((await runtime.resume("c").result).error).toMatchObject({
      code: "turn_poisoned",
      message: expect.stringContaining(`3 times, the last time in ${culprit}.`),
    });
    expect((await ask("Hello")).text).toBe("Fine");
  },
);

test("a turn that is ended so while one of its calls still waits leaves no call open", async () => {
  const { next } = succession((die) => ({
    script: ({ messages }) => (said(messages) === "Start" ? [toolCall("job"), toolCall("job")] : "Fine"),
    tools: [tool("job", (_, ctx) => ctx.suspend())],
    plugins: [plugin("p", { "post-tool-use": die })],
  }));
  for (let death = 0; death < 3; death++) {
    const { runtime, ask, died } = await next(["c"]);
    const first = death === 0 && (await ask("Start")).suspensions[0];
    (first ? runtime.suspensions.resolve(first.id, { result: 1 }) : runtime.resume("c")).result.catch(
      () => {},
    );
    await died;
  }
  const { runtime, ask, seen, lastSent } = await next(["c"]);
  expect((await runtime.resume("c").result).error.code).toBe("turn_poisoned");
  expect(seen("tool_result")).toHaveLength(2);
  expect((await ask("Hello")).text).toBe("Fine");
  expect(lastSent()).toEqual([{ type: "text", text: "Hello" }]);
});

test("an operator can resume a turn that was ended so, with its message", async () => {
  let isFixed = false;
  const { next } = succession((die) => ({
    script: ({ messages }) => (isFixed ? `Re: ${said(messages)}` : die()),
  }));
  for (let death = 0; death < 3; death++) {
    const { runtime, ask, died } = await next(["c"]);
    (death === 0 ? ask("Innocent") : runtime.resume("c").result).catch(() => {});
    await died;
  }
  isFixed = true;
  const { runtime, transcript } = await next(["c"]);
  const poisoned = await runtime.resume("c").result;
  expect(poisoned.error.code).toBe("turn_poisoned");
  expect(await runtime.resume("c").result).toMatchObject({ turnId: poisoned.turnId, text: "Re: Innocent" });
  expect(await transcript()).toHaveLength(2);
});

test.each([[["poison", "a", "b"]], [["a", "poison", "b"]]])(
  "turns that only shared its processes finish, when resumed as %j",
  async (ids) => {
    let deaths = 0;
    const { next } = succession((die) => ({
      async script({ messages }) {
        if (said(messages) === "poison") return die();
        for (let task = 0; task < 20; task++) await nextTask();
        return "Fine";
      },
    }));
    for (; deaths < 3; deaths++) {
      const { runtime, died } = await next(ids);
      for (const id of ids) {
        if (deaths === 0) runtime.send({ conversationId: id, prompt: id });
        else runtime.work(id).catch(() => {});
      }
      await died;
    }
    const { runtime } = await next(ids);
    await Promise.all(ids.map((id) => runtime.work(id)));
    for (const id of ids) {
      const end = (await runtime.conversations.events(id)).at(-1);
      expect(end.error?.code ?? end.text).toBe(id === "poison" ? "turn_poisoned" : "Fine");
    }
  },
);

test("a turn that is handed on in good order, however often, is not counted as crashed", async () => {
  const { next, store } = succession((die) => ({ script: die }));
  for (let handover = 0; handover < 4; handover++) {
    const { runtime, ask, died } = await next([]);
    (handover === 0 ? ask() : runtime.work("c")).catch(() => {});
    await died;
    await expireLease(store);
  }
  const { runtime } = await start(["Fine"], { store });
  expect((await runtime.resume("c").result).text).toBe("Fine");
});
