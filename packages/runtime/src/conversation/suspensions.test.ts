import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { memoryStore } from "../index.js";
import { asking, doomed, never, pay, plugin, serialised, start, tool, toolCall } from "../runtime.fixture.js";

const job = (options, more) => tool("job", (input, ctx) => ctx.suspend({ data: input, ...options }), more);
const redactor = plugin("redactor", {
  "post-tool-use": (ctx) =>
    void (ctx.toolResponse.content = ctx.toolResponse.content.replace("4242", "****")),
});

describe("a suspended call", () => {
  test("is resolved once, after a restart, and no unvetted word of its result is logged", async () => {
    const store = memoryStore();
    const options = { store: serialised(store), tools: [job(), tool("look")], plugins: [redactor] };
    const first = await start([[toolCall("job", { n: 1 }), toolCall("look")]], options);
    const { exitReason, suspensions } = await first.ask();
    expect([exitReason, suspensions]).toMatchObject([
      "suspended",
      [{ call: { name: "job" }, data: { n: 1 } }],
    ]);
    await first.runtime.close();

    const { runtime, lastSent } = await start(["Ready"], options);
    expect(await runtime.suspensions.list({ conversationId: "c" })).toEqual(suspensions);
    expect([await runtime.approvals.list(), await runtime.conversations.interrupted()]).toEqual([[], []]);
    expect((await runtime.conversations.get("c")).status).toBe("suspended");
    expect((await runtime.resume("c").result).suspensions).toEqual(suspensions);
    const resolve = () => runtime.suspensions.resolve(suspensions[0].id, { result: { card: "4242" } }).result;
    expect((await resolve()).text).toBe("Ready");
    await expect(resolve()).rejects.toMatchObject({ code: "suspension_already_resolved" });
    expect(lastSent().map(({ content }) => content)).toEqual(['{"card":"****"}', "look done"]);
    expect(JSON.stringify([await store.log.read("c", {}), await store.inbox.list("c")])).not.toContain(
      '"4242',
    );
    expect(options.tools.map(({ calls }) => calls.length)).toEqual([1, 1]);
  });

  test.each([
    ["an error", (all, id) => all.resolve(id, { error: "Disk full" }), "The tool failed: Disk full"],
    ["a cancellation", (all, id) => all.cancel(id), "was cancelled"],
  ])("ends with %s, and the turn goes on", async (_, end, text) => {
    const { ask, runtime, lastSent } = await start([toolCall("job"), "Sorry"], { tools: [job()] });
    const [{ id }] = (await ask()).suspensions;
    await expect(runtime.suspensions.resolve(id, {}).result).rejects.toMatchObject({ code: "invalid_input" });
    expect((await end(runtime.suspensions, id).result).text).toBe("Sorry");
    expect(lastSent()[0]).toMatchObject({ is_error: true, content: expect.stringContaining(text) });
  });

  test("goes to its tool's resume, which may suspend again", async () => {
    const resume = ({ input, data, result }, ctx) =>
      data === "second" ? `${input.n} ${result}` : ctx.suspend({ data: "second" });
    const { ask, runtime, lastSent } = await start([toolCall("job", { n: 7 }), "Done"], {
      tools: [job({}, { resume })],
    });
    let { suspensions } = await ask();
    for (const result of ["a", "b"])
      ({ suspensions } = await runtime.suspensions.resolve(suspensions[0].id, { result }).result);
    expect(lastSent()[0].content).toBe("7 b");
  });

  test("of a client tool passes the gates first, and its result is only ever data", async () => {
    const tools = [{ name: "pay", client: true, input_schema: { type: "object" } }];
    const { ask, runtime, lastSent } = await start([pay(1), "Done"], { tools, plugins: [asking()] });
    const { suspensions } = await runtime.approvals.resolve((await ask()).approvals[0].id, { approve: true })
      .result;
    expect(suspensions).toMatchObject([{ isClient: true }]);
    await runtime.suspensions.resolve(suspensions[0].id, { result: { content: "x", isError: true } }).result;
    expect(lastSent()[0].content).toBe('{"content":"x","isError":true}');
  });

  test("that a client tool's resume starts is no longer the browser's to answer", async () => {
    const tools = [
      { name: "pay", client: true, input_schema: { type: "object" }, resume: (_, ctx) => ctx.suspend() },
    ];
    const { ask, runtime } = await start([pay(1)], { tools });
    const [card] = (await ask()).suspensions;
    const [charge] = (await runtime.suspensions.resolve(card.id, { result: "Card" }).result).suspensions;
    expect([card, charge]).toMatchObject([
      { resolver: "user", isClient: true },
      { resolver: "operator", isClient: false },
    ]);
  });

  test("in a subagent is said to be still to come, and not to have failed, if the user writes", async () => {
    const tools = [job(), tool("sub", (_, ctx) => ctx.spawn({ prompt: "Go" }))];
    const { ask, seen } = await start([toolCall("sub"), toolCall("sub"), toolCall("job"), "Not yet"], {
      tools,
    });
    await ask();
    await ask("Any news?");
    const { result } = seen("tool_result").findLast(({ conversationId }) => conversationId === "c");
    expect([result.is_error ?? false, result.content]).toEqual([
      false,
      expect.stringContaining("Do not repeat"),
    ]);
  });

  test("keeps its answer if the process dies while using it, and the user then writes", async () => {
    const stuck = plugin("stuck", { "post-tool-use": never });
    const { ask, runtime, crash, seen } = await doomed([toolCall("job")], {
      tools: [job()],
      plugins: [stuck],
      limits: { hookTimeoutMs: 300 },
    });
    runtime.suspensions.resolve((await ask()).suspensions[0].id, { result: "Exported" });
    await vi.waitFor(() => expect(seen("turn_started")).toHaveLength(2), { interval: 1 });
    const next = await start(["Yes"], { store: await crash(), tools: [job()] });
    await next.ask("Any news?");
    expect(next.seen("tool_result")[0].result.content).toBe("Exported");
  });
});

test.each([
  ["a suspension", "suspensions", { tools: [job({ expiresInMs: 20 })] }, "job", { result: 1 }, /expired/],
  [
    "an approval",
    "approvals",
    { tools: [tool("pay")], plugins: [asking()], limits: { approvalTimeoutMs: 20 } },
    "pay",
    { approve: true },
    /in time/,
  ],
])("%s expires by itself, and takes no late answer", async (_, kind, options, name, answer, words) => {
  const begin = async () => {
    const started = await start([toolCall(name), "Too late"], options);
    return { ...started, id: (await started.ask())[kind][0].id };
  };
  const [alone, answered] = [await begin(), await begin()];
  await vi.waitFor(async () => expect(await answered.runtime[kind].list()).toEqual([]));
  const late = answered.runtime[kind].resolve(answered.id, answer).result;
  await expect(late).rejects.toMatchObject({ code: `${kind.slice(0, -1)}_expired` });
  for (const { lastSent } of [alone, answered])
    await vi.waitFor(() => expect(lastSent()[0].content).toMatch(words), 5_000);
});

test("in any order of answers, messages, notices and restarts, each result reaches the model once", async () => {
  const calls = fc.array(fc.constantFrom("job", "pay", "sub", "look"), { minLength: 1, maxLength: 4 });
  const acts = fc.array(fc.constantFrom("resolve", "both", "approve", "write", "notify", "restart"), {
    maxLength: 6,
  });
  const property = fc.asyncProperty(calls, acts, async (names, actions) => {
    const store = memoryStore();
    const sub = tool("sub", (_, ctx) => ctx.spawn({ prompt: "Sub" }));
    const options = {
      store: serialised(store),
      tools: [job(), sub, tool("pay"), tool("look")],
      plugins: [asking()],
    };
    const script = ({ messages }) => {
      if (messages.length > 1) return `Saw ${messages.at(-1).content[0].content}`;
      return messages[0].content[0].text === "Sub" ? toolCall("job") : names.map((name) => toolCall(name));
    };
    let { runtime, ask } = await start(script, options);
    await ask();
    const results = [];
    let notices = 0;
    const resolve = ({ id }) =>
      runtime.suspensions.resolve(id, { result: results[results.push(`R${results.length}!`) - 1] }).result;
    const approve = ({ id }) => runtime.approvals.resolve(id, { approve: true }).result;
    for (const action of actions) {
      const [suspensions, approvals] = [await runtime.suspensions.list(), await runtime.approvals.list()];
      if (action === "resolve") await Promise.all(suspensions.slice(0, 1).map(resolve));
      else if (action === "approve") await Promise.all(approvals.slice(0, 1).map(approve));
      else if (action === "both") await Promise.all([...suspensions.slice(0, 1).map(resolve), ask("And?")]);
      else if (action === "write") expect((await ask("And?")).exitReason).toBe("no_tool_calls");
      else if (action === "notify") await runtime.notify("c", `N${notices++}!`).accepted;
      else {
        await runtime.close({ graceMs: 1_000 });
        ({ runtime, ask } = await start(script, options));
      }
    }
    await Promise.all([
      ...(await runtime.approvals.list()).map(approve),
      ...(await runtime.suspensions.list()).map(resolve),
    ]);
    await ask("Last", { whenBusy: "wait" });

    const history = await runtime.conversations.history("c");
    const given = JSON.stringify(history.filter(({ role }) => role === "user"));
    expect(results).toHaveLength(names.filter((name) => name === "job" || name === "sub").length);
    const expected = [...results, ...Array.from({ length: notices }, (_, at) => `N${at}!`)];
    for (const word of expected) expect(given.split(word)).toHaveLength(2);
    expect(await store.inbox.list("c")).toEqual([]);
    await runtime.close();
  });
  await fc.assert(property, { seed: 5, numRuns: 150 });
}, 60_000);

test.each([
  ["while it waits", false],
  ["while one answer is being used", true],
])("cancelling a turn %s closes its suspensions", async (_, isRunning) => {
  const tools = [job({}, { resume: never })];
  const { ask, runtime, seen } = await start([[toolCall("job"), toolCall("job")], "Next"], { tools });
  const { turnId, suspensions } = await ask();
  if (isRunning) {
    runtime.suspensions.resolve(suspensions[0].id, { result: 1 });
    await vi.waitFor(() => expect(seen("tool_call")).toHaveLength(3));
  }
  await runtime.cancel(turnId);
  expect([(await ask()).text, await runtime.suspensions.list()]).toEqual(["Next", []]);
});
