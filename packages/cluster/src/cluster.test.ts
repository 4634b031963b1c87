import { once } from "node:events";
import agentdox from "@vellumai/plugin-agentdox";
import memory from "@vellumai/plugin-memory";
import { createRuntime } from "@vellumai/runtime";
import { scriptedProvider, toolCall } from "@vellumai/testing";
import { expect, onTestFinished, test } from "vitest";
import { QUICK, startServer } from "../../plugin-agentdox/src/server.fixture.js";
import { describeWith, runSql, tempDatabase } from "../../store-sql/src/databases.fixture.js";
import { joinCluster } from "./index.js";

const eventually = (read) => expect.poll(read, { timeout: 30_000, interval: 10 });
const lastText = ({ messages }) => messages.at(-1).content.at(-1).text;
const echo = (request) => `Re: ${lastText(request)}`;
const callsOnce = (name) => (request) => (lastText(request) === name ? toolCall(name) : echo(request));
const tool = (name, execute) => ({ name, description: name, input_schema: { type: "object" }, execute });

function latch() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

/** A member with its own connections, which shares nothing with the others but the database. */
async function member(url, roles, { script = echo, concurrency, adapt = (given) => given, ...options } = {}) {
  const cluster = await joinCluster({ url });
  const provider = scriptedProvider(script);
  const runtime = await createRuntime({
    profiles: { main: { provider } },
    ...options,
    ...adapt(cluster.runtimeOptions),
  });
  const events = [];
  runtime.subscribe((event) => events.push(event));
  const leave = (graceMs = 0) => cluster.stop({ graceMs }).then(() => runtime.close());
  onTestFinished(() => leave());
  if (roles.includes("serve")) await cluster.serve(runtime);
  if (roles.includes("work")) await cluster.work(runtime, { concurrency });
  return { cluster, runtime, provider, events, leave };
}

test("a bad URL is refused", async () => {
  await expect(joinCluster({ url: "localhost/db" })).rejects.toMatchObject({ code: "invalid_config" });
});

describeWith("TEST_DATABASE_URL", "a cluster", () => {
  test("every member hears a worker's events once and in order, whatever their size", async () => {
    const url = await tempDatabase();
    const reply = `${"word ".repeat(2000)}\0\ud800${"😀".repeat(30_000)}`;
    const [server, other, worker] = await Promise.all([
      member(url, ["serve"]),
      member(url, ["serve"]),
      member(url, ["serve", "work"], { script: [reply] }),
    ]);
    const result = await server.runtime.send({ conversationId: "it's 😀", prompt: "Go" }).result;
    expect(result.exitReason).toBe("no_tool_calls");
    expect(server.provider.requests).toEqual([]);
    for (const { events } of [worker, server, other]) {
      await eventually(() => events.at(-1)?.type).toBe("turn_completed");
      expect(JSON.stringify(events) === JSON.stringify(worker.events)).toBe(true);
    }
    expect(worker.events.filter(({ type }) => type === "turn_completed")).toHaveLength(1);
  });

  test("workers start a departed server's timed notice once, and go on with a call that it suspended", async () => {
    const url = await tempDatabase();
    const options = { script: callsOnce("job"), tools: [tool("job", (_, ctx) => ctx.suspend())] };
    const [first, second, ...workers] = await Promise.all(
      [["serve"], ["serve"], ["work"], ["work"]].map((roles) => member(url, roles, options)),
    );
    const north = first.runtime.tenant("north");
    const { suspensions } = await north.send({ conversationId: "c", prompt: "job" }).result;
    const { turnId } = await north.notify("c", "News", { at: Date.now() + 700 }).accepted;
    await first.leave();
    const { result } = second.runtime
      .tenant("north")
      .suspensions.resolve(suspensions[0].id, { result: "Done" });
    expect((await result).exitReason).toBe("no_tool_calls");
    await eventually(() => second.events.at(-1)).toMatchObject({ type: "turn_completed", turnId });
    expect(workers.flatMap(({ provider }) => provider.requests)).toHaveLength(3);
  });

  test("a tenant's turns run with its plugins, and its burst leaves room for another's", async () => {
    const url = await tempDatabase();
    const [held, began, long] = [latch(), [], "x".repeat(40_000)];
    const tenantPlugins = (id) => [
      { name: "brand", hooks: { "pre-model-call": () => ({ systemPrompt: id }) } },
    ];
    const script = async ({ systemPrompt }) => {
      began.push(systemPrompt);
      if (systemPrompt === "north") await held.opened;
      return `${systemPrompt} ${long}`;
    };
    const server = await member(url, ["serve"]);
    const send = (id, n) => server.runtime.tenant(id).send({ conversationId: `c${n}`, prompt: "Go" });
    const burst = Array.from({ length: 12 }, (_, n) => send("north", n));
    await Promise.all(burst.map(({ accepted }) => accepted));
    await member(url, ["work"], { script, tenantPlugins, concurrency: 4, limits: { maxTenantTurns: 3 } });
    expect((await send("south", 0).result).text).toBe(`south ${long}`);
    expect(began.toSorted()).toEqual(["north", "north", "north", "south"]);
    held.open();
    for (const { result } of burst) expect((await result).text).toBe(`north ${long}`);
    const ends = () =>
      server.events.filter(({ type, tenantId }) => type === "turn_completed" && tenantId === "north");
    await eventually(ends).toHaveLength(12);
  });

  test("a worker that one tenant fills gives its next free place to another", async () => {
    const url = await tempDatabase();
    const [waiting, began] = [[], []];
    const script = (request) => {
      began.push(lastText(request));
      return began.includes("south") ? "Done" : new Promise((end) => waiting.push(() => end("Done")));
    };
    const server = await member(url, ["serve"]);
    await member(url, ["work"], { script, concurrency: 3 });
    const send = (id) => server.runtime.tenant(id).send({ prompt: id });
    const burst = Array.from({ length: 10 }, () => send("north"));
    await Promise.all(burst.map(({ accepted }) => accepted));
    await eventually(() => began).toHaveLength(3);
    const late = send("south");
    await late.accepted;
    waiting.shift()();
    await eventually(() => began[3]).toBe("south");
    for (const end of waiting) end();
    await Promise.all([late, ...burst].map(({ result }) => result));
  });

  test("one conversation's turns run in order, whichever worker takes them", async () => {
    const url = await tempDatabase();
    const [server] = await Promise.all([
      member(url, ["serve"]),
      member(url, ["work"]),
      member(url, ["work"]),
    ]);
    const prompts = Array.from({ length: 20 }, (_, n) => `m${n}`);
    await Promise.all(
      prompts.map((prompt) => server.runtime.send({ conversationId: "c", prompt, whenBusy: "wait" }).result),
    );
    const transcript = await server.runtime.conversations.transcript("c");
    expect(transcript.map(({ message }) => message.content[0].text)).toEqual(
      prompts.flatMap((prompt) => [prompt, `Re: ${prompt}`]),
    );
    const stored = await server.runtime.conversations.events("c");
    await eventually(() => server.events.filter(({ seq }) => seq)).toEqual(stored);
  });

  test("cancellation, handoff and approvals cross processes", async () => {
    const url = await tempDatabase();
    const [started, finish] = [[], latch()];
    const tools = [
      tool("hang", (_, { signal }) => started.push("hang") && once(signal, "abort").then(() => "stopped")),
      tool("slow", () => started.push("slow") && finish.opened.then(() => "done")),
      tool("wire", () => started.push("wire") && "sent"),
    ];
    const gate = (ctx) => {
      if (ctx.call.name === "wire" && !ctx.approval) ctx.decision = { type: "defer", reason: "Money." };
    };
    const script = (request) =>
      callsOnce(tools.find(({ name }) => name === lastText(request))?.name ?? "")(request);
    const plugins = [{ name: "gate", hooks: { "pre-tool-use": gate } }];
    const [{ runtime: one }, { runtime: two }] = await Promise.all([
      member(url, ["serve"]),
      member(url, ["serve"]),
      member(url, ["work"], { script, tools, plugins }),
    ]);

    const hanging = one.send({ prompt: "hang" });
    await eventually(() => started).toContain("hang");
    expect(await two.cancel((await hanging.accepted).turnId)).toBe(true);
    expect((await hanging.result).exitReason).toBe("aborted_during_tools");

    const first = one.send({ conversationId: "c", prompt: "slow" });
    await eventually(() => started).toContain("slow");
    const second = two.send({ conversationId: "c", prompt: "Change of plan" });
    await second.accepted;
    finish.open();
    expect([(await first.result).exitReason, (await second.result).text]).toEqual([
      "checkpoint_handoff",
      "Re: Change of plan",
    ]);

    const { approvals } = await one.send({ prompt: "wire" }).result;
    expect(started).not.toContain("wire");
    expect((await two.approvals.resolve(approvals[0].id, { approve: true }).result).exitReason).toBe(
      "no_tool_calls",
    );
    expect(started).toEqual(["hang", "slow", "wire"]);
  });

  test("a worker that wakes after its turn was taken over stores nothing and starts no tool", async () => {
    const url = await tempDatabase();
    const [ran, wake] = [[], latch()];
    const setup = (name) => ({
      script: callsOnce("pay"),
      tools: [tool("pay", () => ran.push(name) && "paid")],
    });
    const server = await member(url, ["serve"]);
    const sleeper = await member(url, ["work"], {
      ...setup("sleeper"),
      script: () => wake.opened.then(() => toolCall("pay")),
      concurrency: 1,
      limits: { leaseMs: 100 },
      adapt: ({ store, dispatch }) => ({
        dispatch,
        store: { ...store, leases: { ...store.leases, renew: async () => [] } },
      }),
    });
    const turn = server.runtime.send({ conversationId: "c", prompt: "pay" });
    await eventually(() => sleeper.provider.requests.length).toBe(1);
    await eventually(() => server.runtime.conversations.interrupted()).toHaveLength(1);
    await member(url, ["work"], setup("successor"));
    expect((await turn.result).exitReason).toBe("no_tool_calls");
    const stored = await server.runtime.conversations.events("c");

    wake.open();
    await eventually(() => sleeper.events.at(-1).error?.code).toBe("lease_lost");
    expect(await server.runtime.conversations.events("c")).toEqual(stored);
    expect(ran).toEqual(["successor"]);
  });

  test("a turn gives every stored event, though its server stopped listening for a while", async () => {
    const url = await tempDatabase();
    const [dropped, finish] = [latch(), latch()];
    const script = [() => dropped.opened.then(() => toolCall("t")), () => finish.opened.then(() => "Done")];
    const server = await member(url, ["serve"]);
    const worker = await member(url, ["work"], { script, tools: [tool("t", () => "ok")] });
    const turn = server.runtime.send({ conversationId: "c", prompt: "Go" });
    await eventually(() => worker.provider.requests.length).toBe(1);
    const listeners = "from pg_stat_activity where datname = current_database() and query ilike 'listen%'";
    expect(await runSql(url, `select pg_terminate_backend(pid, 5000) ${listeners}`)).toHaveLength(2);
    dropped.open();
    await eventually(() => runSql(url, `select pid ${listeners}`)).toHaveLength(2);
    finish.open();
    const seen = [];
    for await (const event of turn) if (event.seq) seen.push(event);
    expect(seen).toEqual(await server.runtime.conversations.events("c"));
  });

  test("a message whose job was never queued is found", async () => {
    const url = await tempDatabase();
    const server = await member(url, ["serve"], {
      adapt: ({ store }) => ({ store, dispatch: async () => {} }),
    });
    const turn = server.runtime.send({ prompt: "Anyone?" });
    await turn.accepted;
    await member(url, ["work"]);
    expect((await turn.result).text).toBe("Re: Anyone?");
  });

  test("a worker keeps to its concurrency, and stops by finishing what it has begun", async () => {
    const url = await tempDatabase();
    const finish = latch();
    const server = await member(url, ["serve"]);
    const worker = await member(url, ["work"], {
      concurrency: 2,
      script: () => finish.opened.then(() => "first"),
    });
    const turns = [1, 2, 3, 4].map(() => server.runtime.send({ prompt: "Go" }));
    await Promise.all(turns.map(({ accepted }) => accepted));
    await eventually(() => worker.provider.requests.length).toBe(2);
    const left = worker.leave(60_000);
    finish.open();
    await left;
    await member(url, ["work"], { script: () => "second" });
    const results = await Promise.all(turns.map(({ result }) => result));
    expect(results.map(({ text }) => text).sort()).toEqual(["first", "first", "second", "second"]);
  });

  test("a turn that outlasts its worker's grace is resumed by another, not cancelled", async () => {
    const url = await tempDatabase();
    const server = await member(url, ["serve"]);
    const leaver = await member(url, ["work"], { script: () => latch().opened });
    const turn = server.runtime.send({ prompt: "Go" });
    await eventually(() => leaver.provider.requests.length).toBe(1);
    await leaver.leave(0);
    await member(url, ["work"]);
    expect(await turn.result).toMatchObject({ exitReason: "no_tool_calls", text: "Re: Go" });
  });

  test("memory and agentdox work across workers", async () => {
    const url = await tempDatabase();
    const service = await startServer();
    const setup = () => ({
      script: () => "Noted.",
      plugins: [memory(), agentdox({ ...QUICK, url: service.url, scope: "shop" })],
    });
    const server = await member(url, ["serve"], setup());
    const first = await member(url, ["work"], setup());
    await server.runtime.send({ userId: "ann", prompt: "My dog is called Biscuit." }).result;
    await first.leave(60_000);

    const second = await member(url, ["work"], setup());
    const ask = async (userId) => {
      await server.runtime.send({ userId, prompt: "What is my dog called?" }).result;
      return JSON.stringify(second.provider.requests.at(-1).messages);
    };
    expect(await ask("bob")).not.toContain("Biscuit");
    expect(await ask("ann")).toContain("Biscuit");
    await eventually(() =>
      service
        .texts()
        .filter((text) => text !== "Noted.")
        .sort(),
    ).toEqual(["My dog is called Biscuit.", "What is my dog called?", "What is my dog called?"]);
    await server.runtime.users.erase("ann");
    expect(await ask("ann")).not.toContain("Biscuit");
  });

  test("bad options and repeated roles are named", async () => {
    const { cluster, runtime } = await member(await tempDatabase(), ["serve"]);
    await expect(cluster.work(runtime, { concurrency: 0 })).rejects.toThrow(/concurrency/);
    await expect(cluster.serve(runtime)).rejects.toThrow(/once/);
    await expect(cluster.stop({ graceMs: -1 })).rejects.toThrow(/graceMs/);
  });
});
