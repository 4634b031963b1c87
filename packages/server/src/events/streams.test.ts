import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { memoryStore } from "@vellumai/runtime";
import { sqliteStore } from "@vellumai/store-sql";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createServer, serve } from "../index.js";
import { heldModel, latch, reader, runtimeFor, seqsOf, start, textOf } from "../server.fixture.js";

const EVENTS = "/conversations/c/events";

/** The deltas before each reply, with the reply's text. */
function drafts(events) {
  const pairs = [];
  let draft = "";
  for (const event of events) {
    if (event.type === "text_delta") draft += event.text;
    if (event.type !== "message") continue;
    if (event.message.role === "assistant" || draft) pairs.push([draft, event.message.content[0].text ?? ""]);
    draft = "";
  }
  return draft ? [...pairs, [draft, ""]] : pairs;
}

test("a client that keeps reconnecting gets every stored event once, in order", async () => {
  const { operator, runtime } = await start();
  await runtime.conversations.create({ id: "c" });
  const turns = (async () => {
    for (let turn = 0; turn < 20; turn++) await operator.say("c", turn % 2 ? "use broken" : "hello");
  })();
  const events = [];
  const stops = ["message", "turn_completed", "model_call", "turn_started"];
  for (
    let lastId = "0", round = 0;
    events.filter(({ type }) => type === "turn_completed").length < 20;
    round++
  ) {
    const stream = await operator.stream(`${EVENTS}?after=0`, { headers: { "Last-Event-ID": lastId } });
    const isLastTurn = events.filter(({ type }) => type === "turn_completed").length >= 18;
    events.push(...(await stream.until(isLastTurn ? "turn_completed" : stops[round % 4])));
    lastId = stream.lastId;
    await stream.close();
  }
  await turns;
  expect(seqsOf(events)).toEqual(seqsOf(await runtime.conversations.events("c")));
});

test("a long log is replayed whole, and a cursor from a deleted conversation starts again", async () => {
  const { operator, runtime } = await start();
  for (let turn = 0; turn < 80; turn++) {
    await runtime.send({ conversationId: "c", prompt: "x".repeat(turn * 100 + 1) }).result;
  }
  await operator.say("c", "use email");
  const events = await (await operator.stream(`${EVENTS}?after=99999`)).until("approval_requested");
  const stored = seqsOf(await runtime.conversations.events("c"));
  expect(events.length).toBeGreaterThan(400);
  expect(seqsOf(events)).toEqual(stored.slice(0, events.length));
});

test("turns of another process on the same file arrive by polling", async () => {
  const folder = mkdtempSync(join(tmpdir(), "server-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const open = () => runtimeFor({ store: sqliteStore(join(folder, "agent.db")) });
  const { operator } = await start({ runtime: await open(), limits: { pollMs: 10 } });
  const other = await open();
  await other.conversations.create({ id: "c" });
  const stream = await operator.stream(EVENTS);
  await other.send({ conversationId: "c", prompt: "hi" }).result;
  expect(await stream.until("turn_completed")).toEqual(await other.conversations.events("c"));
});

test("whichever announcements a relay loses, stored events are whole and no delta is out of place", async () => {
  const store = memoryStore();
  const [runtime, other] = [await runtimeFor({ store }), await runtimeFor({ store })];
  let count = 0;
  const paths = fc.constantFrom("local", "relayed", "lossy");
  const property = fc.asyncProperty(fc.infiniteStream(fc.boolean()), paths, async (coins, path) => {
    const isLossy = path === "lossy";
    const stopRelaying = runtime.subscribe((event) => {
      if (!(isLossy && event.seq && coins.next().value)) other.receive(structuredClone(event));
    });
    const app = createServer({
      runtime: path === "local" ? runtime : other,
      token: "t",
      limits: { pollMs: 2 },
    });
    const { id } = await runtime.conversations.create({ id: `c${count++}` });
    const stream = reader(
      await app.request(`/conversations/${id}/events`, { headers: { Authorization: "Bearer t" } }),
    );
    const prompts = ["one two", "use broken", "three four"];
    const reading = (async () => {
      const events = [];
      for (const _ of prompts) events.push(...(await stream.until("turn_completed")));
      return events;
    })();
    for (const prompt of prompts) await runtime.send({ conversationId: id, prompt }).result;
    const events = await reading;
    await stream.close();
    stopRelaying();

    expect(seqsOf(events)).toEqual(seqsOf(await runtime.conversations.events(id)));
    for (const [draft, text] of drafts(events)) expect(isLossy ? [text, ""] : [text]).toContain(draft);
  });
  await fc.assert(property, { numRuns: 60, seed: 8 });
});

test("a live stream gives a tenant's events as they are stored, without the text that a tool quoted", async () => {
  const pause = () => new Promise((done) => setTimeout(done, 20));
  const recall = {
    name: "recall",
    input_schema: { type: "object" },
    execute: () => pause().then(() => "Erasable."),
  };
  const quote = (ctx) => void (ctx.toolResponse.quoteOf = { id: 1 });
  const runtime = await runtimeFor({
    tools: [recall],
    plugins: [{ name: "quote", hooks: { "post-tool-use": quote } }],
  });
  const authenticate = () => ({ tenantId: "north", userId: "ops", isOperator: true });
  const north = runtime.tenant("north");
  await north.conversations.create({ id: "c", userId: "ops" });
  const stream = reader(await createServer({ runtime, authenticate }).request(EVENTS));
  const reading = stream.until("turn_completed");
  await north.send({ conversationId: "c", userId: "ops", prompt: "use recall" }).result;
  const stored = (await reading).filter(({ seq }) => seq);
  await stream.close();

  expect(stored).toEqual(await north.conversations.events("c"));
  expect(stored.find(({ type }) => type === "tool_result").result.content).toMatch("not stored here");
});

test("a client that does not read costs a bounded backlog, and then catches up on all that was stored", async () => {
  const word = "x".repeat(99);
  const runtime = await runtimeFor({ script: () => `${word} `.repeat(200) });
  const app = createServer({ runtime, token: "t", limits: { maxBufferedBytes: 5000 } });
  await runtime.conversations.create({ id: "c" });
  const response = await app.request(EVENTS, { headers: { Authorization: "Bearer t" } });
  for (let turn = 0; turn < 30; turn++) await runtime.send({ conversationId: "c", prompt: "go" }).result;

  app.drain();
  const events = await reader(response).until();
  expect(seqsOf(events)).toEqual(seqsOf(await runtime.conversations.events("c")));
  expect(textOf(events).length).toBeLessThan(4 * 5000);
  for (const [draft, text] of drafts(events)) expect(text.startsWith(draft)).toBe(true);
});

test("a stream ends with its conversation, and shows nothing of a new one with the same id", async () => {
  const { alice, runtime } = await start({ limits: { pollMs: 60_000 } });
  await alice.say("c", "mine");
  const stream = await alice.stream(EVENTS);
  await stream.until("turn_completed");
  await runtime.conversations.delete("c");
  for (const prompt of ["secret", "secret"]) {
    await runtime.send({ conversationId: "c", userId: "bob", prompt }).result;
  }
  expect(await stream.until()).toEqual([]);
});

test("a user's streams are limited, and each is freed when its client leaves", async () => {
  const { alice } = await start({ limits: { maxStreamsPerUser: 1 } });
  await alice.say("c", "hi");
  await alice.send("HEAD", EVENTS);
  await expect(alice.stream("/conversations/c/messages", { body: { prompt: "" } })).rejects.toThrow();
  const first = await vi.waitFor(() => alice.stream(EVENTS), 10_000);
  await expect(alice.stream(EVENTS)).rejects.toThrow("429");
  await first.close();
  await vi.waitFor(() => alice.stream(EVENTS), 10_000);
});

describe("closing", () => {
  test("running turns reach their clients, idle streams end, and nothing new is taken", async () => {
    const model = heldModel();
    const { alice, server } = await start({ runtime: await runtimeFor({ script: model.script }) });
    await alice.post("/conversations", { id: "idle" });
    const idle = await alice.stream("/conversations/idle/events");
    const waiting = alice.say("c", "hi");
    await model.started;
    const busy = await alice.stream(EVENTS);

    const closed = server.close({ graceMs: 50_000 });
    expect(await idle.until()).toEqual([]);
    expect(
      await alice.get("/health").then(
        ({ status }) => status === 503,
        () => true,
      ),
    ).toBe(true);
    model.release();
    expect((await waiting).text).toMatch(/Released/);
    expect((await busy.until()).at(-1).type).toBe("turn_completed");
    await closed;
  });

  test("a turn that outlasts the grace loses its clients and goes on", async () => {
    const model = heldModel();
    const { alice, server, runtime } = await start({ runtime: await runtimeFor({ script: model.script }) });
    const waiting = alice.say("c", "hi").catch(() => "cut off");
    await model.started;
    await server.close({ graceMs: 1 });
    expect(await waiting).toBe("cut off");
    const ended = latch();
    runtime.subscribe((event) => event.type === "turn_completed" && ended.open(event.exitReason));
    model.release();
    expect(await ended.opened).toBe("no_tool_calls");
  });

  test("a port that is taken is named", async () => {
    const { runtime, server } = await start();
    const port = Number(new URL(server.url).port);
    await expect(serve({ runtime, port })).rejects.toThrow(`port ${port}`);
  });
});
