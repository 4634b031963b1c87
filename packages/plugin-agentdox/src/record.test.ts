import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { openBridge, turn } from "./bridge.fixture.js";
import { createContextBlockStore, type TurnRecord } from "./index.js";
import { type Fault, skipTime, startServer, until } from "./server.fixture.js";
import { memoryStorage } from "./storage.js";

async function record(bridge: ReturnType<typeof openBridge>, ...turns: TurnRecord[]) {
  for (const each of turns) bridge.recordTurn(each);
  await bridge.flush();
}

describe("turns", () => {
  it("records both sides verbatim, attributed, under unique refs", async () => {
    const server = await startServer();
    const userText = "Fix this:\n```\n  <chat>a</chat>\n```";
    await record(
      openBridge(server),
      turn(1, { userText, title: "Fix\nthis" }),
      turn(2, { userText: "", harnessId: "u1" }),
    );
    const unique = expect.stringMatching(/^msg:/);
    expect(server.sessions).toMatchObject([
      { scope: "shop", title: expect.stringMatching(/^Fix this \[\w+\]$/) },
    ]);
    expect(server.messages()).toMatchObject([
      { role: "user", content: userText, refs: ["user:u1", unique] },
      { role: "assistant", content: "a1", refs: ["user:u1", "model:big", "tier:main", unique] },
      { role: "assistant", content: "a2" },
    ]);
    expect(new Set(server.messages().map(({ refs }) => refs?.at(-1))).size).toBe(3);
  });

  it("redacts titles and both sides", async () => {
    const server = await startServer();
    const bridge = openBridge(server, { redact: (text) => text.replaceAll("sk-1", "[key]") });
    await record(bridge, turn("sk-1"));
    expect(server.texts()).toEqual(["q[key]", "a[key]"]);
    expect(JSON.stringify(server.calls)).not.toContain("sk-1");
  });

  it("opens a new session when the scope or member changes", async () => {
    const server = await startServer();
    await record(
      openBridge(server),
      turn(1),
      turn(2, { scope: "bank" }),
      turn(3, { scope: "bank", harnessId: "u2" }),
    );
    const seen = server.sessions.map(({ scope, messages }) => [
      scope,
      messages.length,
      messages[0].refs?.[0],
    ]);
    expect(seen).toEqual([
      ["shop", 2, "user:u1"],
      ["bank", 2, "user:u1"],
      ["bank", 2, "user:u2"],
    ]);
  });

  it.each([
    ["shop", "u1", 3],
    ["shop", "u2", 1],
    ["bank", "u1", 1],
  ])("uses a session bound in %s by %s only if it fits", async (scope, member, length) => {
    const server = await startServer();
    const session = server.seed(scope, member, "earlier");
    const store = createContextBlockStore();
    await store.bindSession("c1", scope, session.id);
    await record(openBridge(server, { store }), turn(1));
    expect(session.messages).toHaveLength(length);
    expect(await store.sessionFor("c1")).toBe(server.sessions.at(-1)?.id);
  });

  it("starts a new session before 1,000 messages, between turns", async () => {
    const server = await startServer();
    const store = createContextBlockStore();
    await store.bindSession("c1", "shop", server.seed("shop", "u1", ...Array(897).fill("old")).id);
    await record(openBridge(server, { store }), turn(1), turn(2), turn(3));
    expect(server.sessions.map(({ messages }) => messages.length)).toEqual([901, 2]);
  });

  it.each([2 ** 20, 50_000])("splits a long message to fit a limit of %i bytes", async (limit) => {
    const server = await startServer();
    server.maxBodyBytes = limit;
    const long = "\u0001\u0002😀x".repeat(90_000);
    await record(openBridge(server), turn(1, { userText: long }));
    expect(server.texts().join("") === `${long}a1`).toBe(true);
    expect(server.texts().every((text) => text.isWellFormed())).toBe(true);
  });

  it("does nothing with no scope, with recording off, or once closed", async () => {
    const server = await startServer();
    await record(openBridge(server), turn(1, { scope: "" }));
    await record(openBridge(server, { recordTurns: false }), turn(1));
    const closed = openBridge(server);
    closed.close();
    await record(closed, turn(1));
    expect(server.calls).toEqual([]);
  });

  it("warns of a malformed record and goes on", async () => {
    const server = await startServer();
    const bridge = openBridge(server);
    await record(bridge, turn(1, { userText: 7 as never }), turn(2));
    expect(bridge.warnings).toEqual([expect.stringContaining("record.userText must be a string")]);
    expect(server.texts()).toEqual(["q2", "a2"]);
  });
});

describe("fragments", () => {
  const fragment = (n: number, rest = {}) => turn(n, { turnEnded: false, ...rest });

  it("joins a tool loop into one turn of the last model", async () => {
    const server = await startServer();
    const rest = [
      fragment(1, { assistantText: "" }),
      turn(1, { userText: "", assistantText: "done", slug: "small" }),
    ];
    await record(openBridge(server), fragment(1), ...rest);
    expect(server.texts()).toEqual(["q1", "a1\n\ndone"]);
    expect(server.messages()[1].refs).toContain("model:small");
  });

  it("records a dead turn on its own, when the next begins or after an hour", async () => {
    const server = await startServer();
    const bridge = openBridge(server);
    await record(bridge, fragment(1), turn(2), fragment(3));
    expect(server.texts()).toEqual(["q1", "a1", "q2", "a2"]);
    skipTime(3_600_001);
    await bridge.flush();
    expect(server.texts().slice(4)).toEqual(["q3", "a3"]);
  });

  it("keeps buffering beside many dead turns", async () => {
    const server = await startServer();
    const dead = Array.from({ length: 200 }, (_, n) => fragment(n, { conversationKey: `dead${n}` }));
    await record(openBridge(server), ...dead, fragment(1), turn(1));
    expect(server.texts()).toEqual(["q1", "a1\n\na1"]);
  });
});

describe("failures", () => {
  it("sends everything, in order, once the server is back", async () => {
    const server = await startServer();
    await server.stop();
    const bridge = openBridge(server);
    const numbers = Array.from({ length: 70 }, (_, n) => n);
    for (const n of numbers) bridge.recordTurn(turn(n));
    await until(() => expect(bridge.warnings).toEqual([expect.stringContaining("ECONNREFUSED")]));
    await server.listen();
    await bridge.flush();
    expect(server.texts()).toEqual(numbers.flatMap((n) => [`q${n}`, `a${n}`]));
  });

  it("waits before reading back, so a write that lands late is not repeated", async () => {
    const server = await startServer();
    const bridge = openBridge(server, { settleMs: 600_000, flushTimeoutMs: 150 });
    server.failOnce("append", "drop");
    bridge.recordTurn(turn(1));
    await until(() => expect(bridge.warnings).toHaveLength(1));
    await bridge.flush();
    expect(server.calls.map(({ kind }) => kind)).toEqual(["create", "append"]);
    server.sessions[0].messages.push({ id: 0, at: "", ...server.calls[1].body });
    skipTime(600_001);
    await until(() => expect(server.texts()).toEqual(["q1", "a1"]));
  });

  it("finds a session whose reply was lost", async () => {
    const server = await startServer();
    server.failOnce("create", "apply-drop");
    await record(openBridge(server), turn(1));
    expect(server.sessions.map(({ messages }) => messages.length)).toEqual([2]);
  });

  it("sends the whole turn to a new session when the old one is deleted halfway", async () => {
    const server = await startServer();
    server.fault = ({ body }) => {
      if (body?.content === "a1" && server.callsOf("create").length === 1) server.sessions = [];
    };
    await record(openBridge(server), turn(1), turn(2));
    expect(server.texts()).toEqual(["q1", "a1", "q2", "a2"]);
  });

  it("does not let a hung or forbidden conversation hold up the others", async () => {
    const server = await startServer();
    server.forbidden.add("bank");
    server.fault = ({ body }) => (body?.content === "q1" ? "hang" : undefined);
    const bridge = openBridge(server, { timeoutMs: 600_000 });
    bridge.recordTurn(turn(1));
    bridge.recordTurn(turn(2, { conversationKey: "c2", scope: "bank" }));
    bridge.recordTurn(turn(3, { conversationKey: "c3" }));
    await until(() => expect(server.texts()).toEqual(["q3", "a3"]));
    server.forbidden.clear();
    await until(() => expect(server.texts("bank")).toEqual(["q2", "a2"]));
  });

  it("bounds its memory in bytes, says so, and frees what it has sent", async () => {
    const server = await startServer();
    const bridge = openBridge(server, { maxQueueBytes: 10_000 });
    const big = (n: number) => turn(n, { assistantText: "é".repeat(3000) });
    await record(bridge, big(1), big(2));
    await record(bridge, big(3));
    expect(server.texts().filter((text) => text.length === 2)).toEqual(["q1", "q3"]);
    expect(bridge.warnings).toEqual([expect.stringContaining("maxQueueBytes")]);
  });

  it("leaves its queue in the storage for the next bridge, and outlasts a storage that fails", async () => {
    const server = await startServer();
    const storage = memoryStorage();
    let writes = 0;
    const write: typeof storage.write = (batch) =>
      [1, 4].includes(++writes) ? Promise.reject(new Error("disk full")) : storage.write(batch);
    const first = openBridge(server, { storage });
    first.recordTurn(turn(1));
    first.close();
    await until(async () => expect(await storage.scan()).toHaveLength(1));
    openBridge(server, { storage: { ...storage, write }, timeoutMs: 1000 }).recordTurn(turn(2));
    await until(() => expect(server.texts()).toEqual(["q1", "a1", "q2", "a2"]));
  });

  it("records each turn once and in order, with racing senders and any run of faults", async () => {
    const faults: (Fault | undefined)[] = [
      "drop",
      "apply-drop",
      "apply-502",
      500,
      429,
      401,
      404,
      { raw: "<p>" },
    ];
    const script = fc.array(fc.constantFrom(...faults, ...Array(10).fill(undefined)), {
      minLength: 25,
      maxLength: 30,
    });
    const property = fc.asyncProperty(script, async (steps) => {
      const server = await startServer();
      const remaining = [...steps];
      server.fault = () => remaining.shift();
      const options = { storage: memoryStorage(), pollIntervalMs: 2, retryDelayMs: 1, settleMs: 1 };
      const bridges = [0, 1, 2].map(() => openBridge(server, options));
      for (const n of [1, 2, 3]) {
        for (const key of ["x", "y"]) bridges[0].recordTurn(turn(n, { conversationKey: key, scope: key }));
      }
      await Promise.all(bridges.map((bridge) => bridge.flush()));
      for (const bridge of bridges) bridge.close();
      for (const key of ["x", "y"]) expect(server.texts(key)).toEqual(["q1", "a1", "q2", "a2", "q3", "a3"]);
      expect(server.sessions).toHaveLength(2);
    });
    await fc.assert(property, { seed: 5, numRuns: 12 });
  });
});
