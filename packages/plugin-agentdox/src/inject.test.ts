import { once } from "node:events";
import { createServer } from "node:http";
import type { Plugin } from "@vellumai/plugin-api";
import { ProviderError } from "@vellumai/runtime";
import { scriptedProvider, toolCall } from "@vellumai/testing";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import agentdox from "./index.js";
import { databasePath, echo, openRuntime } from "./runtime.fixture.js";
import { QUICK, skipTime, startServer, until } from "./server.fixture.js";

const STALE = 900_001;

it("serves a tenant only if it was loaded for that tenant", async () => {
  const server = await startServer();
  const shared = await openRuntime(server);
  await shared.runtime.tenant("north").send({ prompt: "q1" }).result;
  await shared.runtime.close();
  expect([shared.prompts(), server.texts()]).toEqual([["Be brief."], []]);
  expect(shared.warnings).toEqual([expect.stringContaining("tenantPlugins")]);

  const tenantPlugins = () => [agentdox({ ...QUICK, url: server.url, scope: "shop" })];
  const own = await openRuntime(server, { options: false, tenantPlugins });
  await own.runtime.tenant("north").send({ prompt: "q2" }).result;
  await own.runtime.close();
  expect([own.prompts(), server.texts()]).toEqual([[expect.stringContaining("kites")], ["q2", "a2"]]);
});

it("reaches an https server through HTTPS_PROXY", async () => {
  const tunnels = [];
  const proxy = createServer().on("connect", ({ url }, socket) => {
    tunnels.push(url);
    socket.end("HTTP/1.1 403 Forbidden\r\ncontent-length: 0\r\n\r\n");
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    proxy.close();
    vi.unstubAllEnvs();
  });
  for (const name of ["https_proxy", "no_proxy", "NO_PROXY"]) vi.stubEnv(name, "");
  vi.stubEnv("HTTPS_PROXY", `http://127.0.0.1:${proxy.address().port}`);
  const server = await startServer();
  const url = server.url.replace("http", "https");
  const { runtime, warnings } = await openRuntime(server, { options: { url, recordTurns: false } });
  await runtime.send({ prompt: "q1" }).result;
  expect(tunnels[0]).toBe(new URL(url).host);
  expect(warnings.join()).toContain("through the proxy");
});

describe("the system prompt", () => {
  it("costs one fetch for 50 turns, and keeps the prefix's bytes across a restart", async () => {
    const server = await startServer();
    const path = databasePath();
    const requests = [];
    for (const from of [0, 25]) {
      const { runtime, provider, say } = await openRuntime(server, { path });
      for (let n = from; n < from + 25; n++) await say(`q${n}`);
      await runtime.close();
      requests.push(...provider.requests);
      server.briefs.shop = "Changed meanwhile.";
    }
    expect(server.callsOf("assemble")).toHaveLength(1);
    expect(requests[0].systemPrompt).toMatch(/^Be brief\.\n\n<project-context.*kites/s);
    const bytes = requests.map(({ systemPrompt, messages }) => JSON.stringify([systemPrompt, ...messages]));
    for (let n = 1; n < 50; n++) expect(bytes[n].startsWith(bytes[n - 1].slice(0, -1))).toBe(true);
    expect(server.texts()).toEqual(requests.flatMap((_, n) => [`q${n}`, `a${n}`]));
  });

  it("refreshes a stale pin at a turn's start, never within a tool loop or after an approval", async () => {
    const server = await startServer();
    const age = () => {
      skipTime(STALE);
      server.briefs.shop = "The shop sells drones.";
      return toolCall("look");
    };
    const gate: Plugin = {
      name: "gate",
      hooks: {
        "pre-tool-use": (ctx) => (ctx.call.input.ask ? { decision: { type: "defer", reason: "?" } } : {}),
      },
    };
    const script = [age, toolCall("look", { ask: true }), "done", "again"];
    const { runtime, say, prompts } = await openRuntime(server, { script, plugins: [gate] });
    const { approvals } = await say("q1");
    await runtime.approvals.resolve(approvals[0].id, { approve: true }).result;
    await say("q2");
    expect(prompts().map((prompt) => prompt?.match(/kites|drones/)?.[0])).toEqual([
      "kites",
      "kites",
      "kites",
      "drones",
    ]);
  });

  it("does not add a block halfway through a turn that began without one", async () => {
    const server = await startServer();
    server.failOnce("assemble", 500);
    const { say, prompts } = await openRuntime(server, { script: [toolCall("look"), "done", "again"] });
    await say("q1");
    await say("q2");
    expect(prompts()).toEqual(["Be brief.", "Be brief.", expect.stringContaining("kites")]);
  });

  it("refetches when a router switches the model, and names the model that answered", async () => {
    const server = await startServer();
    const [big, small] = ["big", "small"].map((model) => scriptedProvider(echo, { model }));
    const router: Plugin = {
      name: "router",
      hooks: { "pre-model-call": (ctx) => (ctx.messagesView.length > 1 ? { modelProfile: "cheap" } : {}) },
    };
    const profiles = { main: { provider: big }, cheap: { provider: small } };
    const { runtime, say } = await openRuntime(server, { profiles, plugins: [router] });
    for (const prompt of ["q1", "q2", "q3"]) await say(prompt);
    await runtime.close();
    expect(server.callsOf("assemble")).toHaveLength(2);
    expect(small.requests[1].systemPrompt).toBe(big.requests[0].systemPrompt);
    expect(server.messages()[3].refs).toEqual(expect.arrayContaining(["model:small", "tier:cheap"]));
  });

  it("refetches on a failover, even to the same model", async () => {
    const server = await startServer();
    const down = scriptedProvider(() => {
      server.briefs.shop = "The shop sells drones.";
      return new ProviderError("down", { kind: "unavailable" });
    });
    const spare = scriptedProvider(echo);
    const profiles = { main: { provider: down, fallback: "spare" }, spare: { provider: spare } };
    const { say } = await openRuntime(server, { profiles, limits: { maxRetries: 0 } });
    await say("q1");
    expect(spare.requests[0].systemPrompt).toContain("drones");
  });

  it("makes one call wait for a hung server, for one request", async () => {
    const server = await startServer();
    server.fault = () => "hang";
    const options = { timeoutMs: 400, retryDelayMs: 60_000, flushTimeoutMs: 0, recordTurns: false };
    const { say, prompts } = await openRuntime(server, { options: { ...options, group: "team" } });
    for (const conversationId of ["a", "a", "b", "c"]) {
      expect((await say("q1", { conversationId })).text).toBe("a1");
    }
    expect(prompts()).toEqual(Array(4).fill("Be brief."));
    await until(() => expect(server.calls).toHaveLength(1));
  });

  it("leaves other call sites alone, and records none of them", async () => {
    const server = await startServer();
    const { runtime, say, prompts } = await openRuntime(server);
    await say("q1", { callSite: "heartbeatAgent" });
    await runtime.close();
    expect([prompts(), server.calls]).toEqual([["Be brief."], []]);
  });

  it("sends the server no injected text, hidden prompt or block, and leaves the earlier prefix alone", async () => {
    const server = await startServer();
    const injector: Plugin = {
      name: "injector",
      hooks: {
        "user-prompt-submit"(ctx) {
          ctx.latestMessages.at(-1)?.content.unshift({ type: "text", text: "INJECTED" });
        },
      },
    };
    const { runtime, provider, say } = await openRuntime(server, { plugins: [injector], script: () => "ok" });
    const changes: unknown[] = [];
    runtime.subscribe((event) => void (event.type === "prefix_changed" && changes.push(event)));
    await say("q1");
    await say("q2");
    await say("HIDDEN", { isHiddenPrompt: true, conversationId: "c2" });
    await runtime.close();
    expect(JSON.stringify(provider.requests[1])).toContain("INJECTED");
    expect(server.texts().sort()).toEqual(["ok", "ok", "ok", "q1", "q2"]);
    expect(JSON.stringify(server.calls)).not.toMatch(/INJECTED|HIDDEN|kites/);
    expect(changes).toEqual([]);
  });
});

describe.each(["user-prompt-submit", "pre-model-call"])("the last %s hook", (hook) => {
  async function sentWith(guard) {
    const server = await startServer();
    const plugins = [{ name: "guard", order: "last", hooks: { [hook]: guard } }];
    const { runtime, say } = await openRuntime(server, { plugins, script: () => "ok" });
    await say("My card is 4111.");
    await runtime.close();
    return server;
  }

  it("keeps from the server what it keeps from the model", async () => {
    const server = await sentWith((ctx) => {
      for (const block of (ctx.latestMessages ?? ctx.messages).at(-1).content)
        block.text = block.text.replace("4111", "[card]");
    });
    expect(server.callsOf("assemble")[0].body.query).toBe("My card is [card].");
    expect(JSON.stringify(server.calls)).not.toContain("is 4111");
  });

  it("can refuse a prompt before the server hears of it", async () => {
    expect((await sentWith(() => ({ refusal: "No." }))).calls).toEqual([]);
  });
});

describe("whose knowledge", () => {
  it("comes from metadata, then the options, then the conversation's user", async () => {
    const server = await startServer();
    const { runtime, say } = await openRuntime(server, { options: { group: "team" } });
    await say("q1");
    const agentdox = { scope: "bank", group: "", personal: "mine", user: "m2" };
    await say("q2", { conversationId: "c2", userId: "u2", metadata: { agentdox } });
    await runtime.close();
    const asked = server
      .callsOf("assemble")
      .map(({ body }) => [body.scope, body.group, body.personal, body.user]);
    expect(asked).toEqual([
      ["shop", "team", undefined, "u1"],
      ["bank", undefined, "mine", "m2"],
    ]);
    expect(server.messages("bank")[0]).toMatchObject({
      content: "q2",
      refs: ["user:m2", expect.any(String)],
    });
  });

  it("is left to a function, whatever the metadata says", async () => {
    const server = await startServer();
    const { say } = await openRuntime(server, { options: { personal: ({ userId }) => `home-${userId}` } });
    await say("q1", { metadata: { agentdox: { personal: "home-u2" } } });
    expect(server.calls[0].body.personal).toBe("home-u1");
  });

  it.each([
    [false, []],
    [{ scope: "" }, []],
    [{ scope: "Not a slug" }, [expect.stringContaining("metadata.agentdox.scope must be")]],
    [{ scopes: "bank" }, [expect.stringContaining("metadata.agentdox.scopes is not known")]],
  ])("is nobody's with the metadata %j", async (agentdox, expected) => {
    const server = await startServer();
    const { runtime, say, warnings } = await openRuntime(server);
    expect((await say("q1", { metadata: { agentdox } })).text).toBe("a1");
    await runtime.close();
    expect([server.calls, warnings]).toEqual([[], expected]);
  });
});

describe("the factory", () => {
  it.each([
    undefined,
    { url: "http://127.0.0.1:1", scope: "shop" },
    { url: undefined, token: "t", scope: "" },
  ])("gives a plugin with no hooks for %j", (options) =>
    expect(agentdox(options)).toEqual({ name: "agentdox" }),
  );

  it.each([{ scope: "My Project" }, { group: 3 }, { recordTurns: "no" }])(
    "names the bad option in %j",
    (options) => {
      expect(() => agentdox(options as never)).toThrow(`options.${Object.keys(options)[0]} must be`);
    },
  );
});

it("serves two runtimes from one plugin object", async () => {
  const server = await startServer();
  const plugins = [agentdox({ ...QUICK, url: server.url, scope: "shop" })];
  const first = await openRuntime(server, { options: false, plugins });
  const second = await openRuntime(server, { options: false, plugins });
  await second.say("q2");
  await second.runtime.close();
  await first.say("q1");
  await first.runtime.close();
  expect([...first.prompts(), ...second.prompts()]).toEqual(Array(2).fill(expect.stringContaining("kites")));
  expect(server.texts()).toEqual(["q2", "a2", "q1", "a1"]);
});
