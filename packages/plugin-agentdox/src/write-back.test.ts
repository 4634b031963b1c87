import type { Plugin } from "@vellumai/plugin-api";
import { ProviderError } from "@vellumai/runtime";
import { sqliteStore } from "@vellumai/store-sql";
import { toolCall } from "@vellumai/testing";
import { describe, expect, it } from "vitest";
import { bytesOnDisk, databasePath, openRuntime } from "./runtime.fixture.js";
import { startServer, until } from "./server.fixture.js";

describe("what is recorded", () => {
  it("is a whole tool loop as one turn, after redaction, and a failed turn's question", async () => {
    const server = await startServer();
    const redactor: Plugin = {
      name: "redactor",
      hooks: {
        "user-input"(ctx) {
          for (const block of ctx.content) {
            if (block.type === "text") block.text = block.text.replace("sk-1", "***");
          }
        },
      },
    };
    const refusal = new ProviderError("no", { kind: "invalid_request" });
    const script = [[{ type: "text" as const, text: "Looking." }, toolCall("look")], "Found.", refusal];
    const { runtime, say } = await openRuntime(server, { script, plugins: [redactor] });
    await say("use sk-1");
    expect((await say("q2")).exitReason).toBe("error");
    await runtime.close();
    expect(server.texts()).toEqual(["use ***", "Looking.\n\nFound.", "q2"]);
    expect(JSON.stringify(server.calls)).not.toContain("sk-1");
  });

  it.each([
    ["user-prompt-submit", "latestMessages"],
    ["pre-model-call", "messages"],
  ])("is a prompt as %s redacted it, without what was added", async (hook, field) => {
    const server = await startServer();
    const redact = (ctx) => {
      const { content } = ctx[field].at(-1);
      content[0].text = content[0].text.replace("sk-1", "***");
      content.unshift({ type: "text", text: "A note." });
    };
    const plugins = [{ name: "redactor", hooks: { [hook]: redact } }];
    const { runtime, say } = await openRuntime(server, { script: ["Done."], plugins });
    await say("use sk-1");
    await runtime.close();
    expect(server.texts()).toEqual(["use ***", "Done."]);
  });

  it("is not a prompt that a hook kept from the model", async () => {
    const server = await startServer();
    const guard: Plugin = { name: "guard", hooks: { "pre-model-call": () => ({ abortReason: "a secret" }) } };
    const { runtime, say } = await openRuntime(server, { plugins: [guard] });
    await say("q1");
    await runtime.close();
    expect(server.calls).toEqual([]);
  });

  it("is no turn from before the plugin, or from a process without it", async () => {
    const server = await startServer();
    const path = databasePath();
    const without = await openRuntime(server, { path, options: false });
    await without.say("q1");
    const { runtime, say } = await openRuntime(server, { path });
    await say("q2");
    await without.say("q3");
    await say("q4");
    await runtime.close();
    expect(server.texts()).toEqual(["q2", "a2", "q4", "a4"]);
  });

  it("is found without reading the history from before the plugin, or from while it was off", async () => {
    const server = await startServer();
    const path = databasePath();
    const read: unknown[] = [];
    for (const n of [1, 2]) {
      await (await openRuntime(server, { path, options: false })).say("old");
      const store = sqliteStore(path);
      const feed: typeof store.feed = {
        head: () => store.feed.head(),
        async read(query) {
          const entries = await store.feed.read(query);
          read.push(...entries);
          return entries;
        },
      };
      const { runtime, say } = await openRuntime(server, { store: { ...store, feed } });
      await say(`q${n}`);
      await runtime.close();
    }
    expect(server.texts()).toEqual(["q1", "a1", "q2", "a2"]);
    expect(JSON.stringify(read)).not.toContain('"old"');
  });

  it("goes to the scope and server that the turn ran under, whoever sends it", async () => {
    const [server, other] = [await startServer(), await startServer()];
    const path = databasePath();
    server.fault = () => 401;
    const first = await openRuntime(server, { path });
    await first.say("q1");
    await first.runtime.close();
    server.fault = () => undefined;
    await (await openRuntime(other, { path })).runtime.close();
    await (await openRuntime(server, { path, options: { scope: "bank", user: "u9" } })).runtime.close();
    expect([other.calls, server.texts("shop")]).toEqual([[], ["q1", "a1"]]);
    expect(server.messages()[0].refs).toContain("user:u1");
  });

  it("has one sender a conversation when several runtimes share a store", async () => {
    const server = await startServer();
    const path = databasePath();
    const options = { pollIntervalMs: 3 };
    const nodes = [];
    for (let n = 0; n < 3; n++) nodes.push(await openRuntime(server, { path, options }));
    server.fault = ({ kind }) =>
      kind === "append" && server.calls.length % 5 === 0 ? "apply-drop" : undefined;
    const numbers = [0, 1, 2, 3, 4, 5, 6, 7, 8];
    for (const n of numbers) await nodes[n % 3].say(`q${n}`);
    await until(() => expect(server.texts().at(-1)).toBe("a8"));
    for (const { runtime } of nodes) await runtime.close();
    expect(server.texts()).toEqual(numbers.flatMap((n) => [`q${n}`, `a${n}`]));
    expect(server.sessions).toHaveLength(1);
  });

  it("is not a turn that was undone while it waited", async () => {
    const server = await startServer();
    server.forbidden.add("shop");
    const { runtime, say } = await openRuntime(server);
    await say("q1");
    const { turnId } = await say("q2");
    await runtime.conversations.rewind("c1", turnId);
    await say("q3");
    server.forbidden.clear();
    await until(() => expect(server.texts()).toEqual(["q1", "a1", "q3", "a3"]));
  });
});

describe("a regenerated turn, which has the id of the first", () => {
  it.each([
    ["had been sent", ["q1", "first", "q1", "second"]],
    ["was still queued", ["q1", "second"]],
  ])("is recorded once if that %s", async (name, expected) => {
    const server = await startServer();
    const isQueued = name.endsWith("queued");
    if (isQueued) server.forbidden.add("shop");
    const { runtime, say } = await openRuntime(server, { script: ["first", "second"] });
    const { turnId } = await say("q1", { idempotencyKey: "k" });
    await until(() => expect(server.callsOf(isQueued ? "create" : "append").length).toBeGreaterThan(1));
    await runtime.conversations.rewind("c1", turnId);
    server.failOnce("append", "drop", ({ body }) => body.content === "second");
    expect((await say("q1", { idempotencyKey: "k" })).turnId).toBe(turnId);
    server.forbidden.clear();
    await until(() => expect(server.texts().at(-1)).toBe("second"));
    await runtime.close();
    expect(server.texts()).toEqual(expected);
  });
});

describe("deletion", () => {
  it.each(["create", "append"])(
    "during a %s leaves nothing on disk, and a reused id starts afresh",
    async (kind) => {
      const server = await startServer();
      const path = databasePath();
      let release: (() => void) | undefined;
      server.fault = (call) =>
        call.kind === kind && !release
          ? new Promise((resolve) => (release = () => resolve(undefined)))
          : undefined;
      const { runtime, say } = await openRuntime(server, { path, options: { sessionLimit: 0 } });
      await say("q-doomed-1");
      await say("q-doomed-2");
      await until(() => expect(release).toBeDefined());
      expect(bytesOnDisk(path)).toContain("Query: q-doomed-1");

      await runtime.conversations.delete("c1");
      await say("q3", { userId: "u2" });
      release?.();
      await until(() => expect(server.texts().at(-1)).toBe("a3"));
      await runtime.close();
      expect(bytesOnDisk(path)).not.toContain("doomed");
      const sent = server.sessions.map(({ messages }) => messages.map(({ content }) => content));
      expect(sent).toEqual([kind === "append" ? ["q-doomed-1"] : [], ["q3", "a3"]]);
    },
  );

  it("during a fetch stores no block under the reused id", async () => {
    const server = await startServer();
    const path = databasePath();
    let release: (() => void) | undefined;
    server.fault = () =>
      release ? undefined : new Promise((resolve) => (release = () => resolve(undefined)));
    const [running, deleting] = [await openRuntime(server, { path }), await openRuntime(server, { path })];
    const doomed = running.say("q-doomed").catch(() => {});
    await until(() => expect(release).toBeDefined());
    await deleting.runtime.conversations.delete("c1");
    await deleting.runtime.conversations.create({ id: "c1", userId: "u1" });
    release?.();
    await doomed;
    await deleting.say("q2");
    for (const { runtime } of [running, deleting]) await runtime.close();
    expect(deleting.prompts()[0]).toContain("Query: q2");
    expect(bytesOnDisk(path)).not.toContain("doomed");
  });

  it("of a user leaves no id, personal block or queued text, and spares the others", async () => {
    const server = await startServer();
    const path = databasePath();
    server.memories["home-leaver"] = ["Allergic to walnuts"];
    const { runtime, say } = await openRuntime(server, {
      path,
      options: { personal: (who) => `home-${who.userId}` },
    });
    await say("q-sent-privately", { userId: "leaver" });
    await until(() => expect(server.texts()).toHaveLength(2));
    server.fault = ({ kind }) => (kind === "assemble" ? undefined : 503);
    await say("q-queued-privately", { userId: "leaver" });
    await say("q2", { conversationId: "c2" });
    await until(() => expect(server.callsOf("append")).toHaveLength(3));
    for (const trace of ["leaver", "walnuts", "privately"]) expect(bytesOnDisk(path)).toContain(trace);

    await runtime.users.erase("leaver");
    await until(() => expect(bytesOnDisk(path)).not.toMatch(/leaver|walnuts|privately/));
    server.fault = () => undefined;
    await until(() => expect(server.texts().slice(2)).toEqual(["q2", "a2"]));
    await runtime.close();
    expect(bytesOnDisk(path)).not.toMatch(/leaver|walnuts|privately/);
  });
});
