import { createHash } from "node:crypto";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { ask, openBridge, turn } from "./bridge.fixture.js";
import { type ContextBlockStore, createContextBlockStore, createContextBridge } from "./index.js";
import { skipTime, startServer, until } from "./server.fixture.js";
import { memoryStorage } from "./storage.js";

const STALE = 900_001;

describe("pins", () => {
  it("fetches once, and then serves the same bytes under a hash of them", async () => {
    const server = await startServer();
    const bridge = openBridge(server);
    const pin = await bridge.resolve(ask());
    expect(pin?.block).toMatch(/^<project-context source="agentdox">\n.*kites.*\n<\/project-context>$/s);
    expect(pin?.version).toBe(createHash("sha256").update(`${pin?.block}`).digest("hex").slice(0, 32));
    expect(await bridge.resolve(ask(pin, { query: "something else" }))).toEqual(pin);
    expect(server.calls.map(({ body }) => body)).toEqual([
      {
        scope: "shop",
        query: "When are Deploys",
        user: "u1",
        memoryLimit: 8,
        docsLimit: 2,
        briefChars: 12_000,
        sessionLimit: 2,
      },
    ]);
  });

  it.each([
    ["a model switch", { modelSwitching: true }],
    ["a failover", { retrying: true }],
    ["a stale pin", { pinnedFetchedAtMs: 1 }],
    ["a missing block", { pinnedVersion: "0".repeat(32) }],
  ])("fetches again on %s", async (_name, change) => {
    const server = await startServer();
    const bridge = openBridge(server);
    const pin = await bridge.resolve(ask());
    server.briefs.shop = "The shop sells drones.";
    expect((await bridge.resolve(ask(pin, change)))?.block).toContain("drones");
  });

  it("asks nothing without a scope, and never goes stale at a limit of 0", async () => {
    const server = await startServer();
    const bridge = openBridge(server, { maxStalenessMs: 0 });
    expect(await bridge.resolve(ask(null, { scope: "" }))).toBeNull();
    await bridge.resolve(ask(await bridge.resolve(ask()), { pinnedFetchedAtMs: 1 }));
    expect(server.calls).toHaveLength(1);
  });

  it.each([
    ["no messages", [], ""],
    ["messages", ["an old question\nof two lines", "x".repeat(900)], ""],
    ["messages and a personal layer", ["Deploys", "none"], "mine"],
  ])("keeps its hash over refreshes after a first fetch with %s", async (_name, earlier, personal) => {
    const server = await startServer();
    server.seed("shop", "u1", ...earlier);
    server.memories.mine = ["Likes tea"];
    const bridge = openBridge(server);
    const first = await bridge.resolve(ask(null, { personal }));
    let pin = first;
    for (const query of ["Prices in euros?", "And now?"]) {
      bridge.recordTurn(turn(query));
      await bridge.flush();
      server.scoreDrift += 0.01;
      skipTime(STALE);
      pin = await bridge.resolve(ask(pin, { query, personal }));
      expect(pin?.version).toBe(first?.version);
      expect(pin?.fetchedAtMs).toBeGreaterThan(Date.now() - STALE);
    }
    expect(server.callsOf("assemble")).toHaveLength(3);
  });

  it.each(["brief", "shop", "team", "mine"])("notices a change to %s behind those messages", async (part) => {
    const server = await startServer();
    server.seed("shop", "u1", "an old question");
    Object.assign(server.memories, { team: ["Team of kites"], mine: ["Likes kites"], shop: ["Sells kites"] });
    const bridge = openBridge(server);
    const layers = { group: "team", personal: "mine" };
    const pin = await bridge.resolve(ask(null, layers));
    if (part === "brief") server.briefs.shop = "The shop sells boats.";
    else server.memories[part] = server.memories[part].map((text) => text.replace("kites", "boats"));
    expect((await bridge.resolve(ask(pin, { ...layers, retrying: true })))?.block).toContain("boats");
  });

  it.each([{ scope: "bank" }, { user: "u2" }, { group: "team" }, { personal: "other" }])(
    "does not serve a pin after a change to %o, even in an outage",
    async (change) => {
      const server = await startServer();
      const bridge = openBridge(server);
      const pin = await bridge.resolve(ask(null, { personal: "mine" }));
      server.fault = () => 500;
      expect(await bridge.resolve(ask(pin, { personal: "mine", ...change }))).toBeNull();
      expect(await bridge.resolve(ask(pin, { personal: "mine", ...change }))).toBeNull();
    },
  );
});

describe("members", () => {
  it.each([
    ["a member", { user: "u1" }, false, true],
    ["a member with no query", { user: "u1", query: "" }, false, true],
    ["nobody", { user: "" }, false, false],
    ["a member of an old server", { user: "u1" }, true, false],
  ])("shows %s no other member's messages", async (_name, who, isOld, seesOwn) => {
    const server = await startServer();
    server.isOld = isOld;
    server.seed("shop", "u2", "Deploys secret one");
    server.seed("shop", "u1", "my own words");
    server.seed("shop", "u2", "Deploys secret two");
    const pin = await openBridge(server).resolve(ask(null, who));
    expect(pin?.block).toContain("kites");
    expect(pin?.block).not.toContain("secret");
    expect(pin?.block.includes("my own words")).toBe(seesOwn);
  });

  it.each([401, 403])("stops serving the block after a %i, and in the outage after it", async (status) => {
    const server = await startServer();
    const bridge = openBridge(server);
    const pin = await bridge.resolve(ask());
    server.fault = () => status;
    expect(await bridge.resolve(ask(pin, { retrying: true }))).toBeNull();
    server.fault = () => 500;
    expect(await bridge.resolve(ask(pin))).toBeNull();
    expect(bridge.warnings[0]).toContain(`answered ${status}; check the token`);
  });

  it.each([[["team"]], [["mine"]], [["team", "mine"]]])(
    "leaves out only the forbidden layers %j",
    async (denied) => {
      const server = await startServer();
      server.forbidden = new Set(denied);
      const pin = await openBridge(server).resolve(ask(null, { group: "team", personal: "mine" }));
      expect(pin?.block).toContain("kites");
      for (const name of ["team", "mine"]) {
        expect(pin?.block.includes(`## ${name}`)).toBe(!denied.includes(name));
      }
    },
  );
});

describe("failures", () => {
  it.each([500, 503, 302, "drop", { raw: "<html>" }, { raw: '{"prompt":" "}' }, { raw: "null" }] as const)(
    "keeps the conversation's own pin and time after %j, and never takes the snapshot",
    async (fault) => {
      const server = await startServer();
      const bridge = openBridge(server);
      const pin = await bridge.resolve(ask());
      skipTime(STALE);
      expect((await bridge.resolve(ask(null, { conversationKey: "c2" })))?.version).toBe(pin?.version);
      server.fault = ({ kind }) => (kind === "assemble" ? fault : undefined);
      expect(await bridge.resolve(ask(pin))).toEqual(pin);
      expect(server.callsOf("snapshot")).toEqual([]);
    },
  );

  it("lets only one call wait for a hung server, and recovers in the background", async () => {
    const server = await startServer();
    const bridge = openBridge(server, { timeoutMs: 300 });
    server.fault = () => "hang";
    expect(await bridge.resolve(ask())).toBeNull();
    await until(() => expect(server.calls.length).toBeGreaterThan(1));
    for (let n = 0; n < 5; n++) {
      const nextTask = new Promise((resolve) => setImmediate(resolve, "waited"));
      expect(
        await Promise.race([bridge.resolve(ask(null, { conversationKey: `c${n}` })), nextTask]),
      ).toBeNull();
    }
    server.fault = () => undefined;
    await until(async () => expect(await bridge.resolve(ask())).not.toBeNull());
  });

  it("shares one request between identical fetches", async () => {
    const server = await startServer();
    const bridge = openBridge(server);
    const keys = ["a", "b", "c"];
    const pins = await Promise.all(
      keys.map((conversationKey) => bridge.resolve(ask(null, { conversationKey }))),
    );
    expect(pins.map((pin) => pin?.block.includes("kites"))).toEqual([true, true, true]);
    expect(server.calls).toHaveLength(1);
  });

  it("still gives the block when the store and the logger throw", async () => {
    const server = await startServer();
    const fail = () => {
      throw new Error("broken");
    };
    const store: ContextBlockStore = {
      get: fail,
      put: fail,
      sessionFor: fail,
      bindSession: fail,
      prune: fail,
    };
    const bridge = openBridge(server, { store, logger: { warn: fail } });
    const pin = await bridge.resolve(ask());
    expect(pin?.block).toContain("kites");
    expect((await bridge.resolve(ask(pin)))?.block).toBe(pin?.block);
    expect(await bridge.resolve(undefined as never)).toBeNull();
  });

  it("refuses an oversized reply", async () => {
    const server = await startServer();
    const bridge = openBridge(server);
    server.fault = () => ({ raw: JSON.stringify({ prompt: "x".repeat(33 * 2 ** 20) }) });
    expect(await bridge.resolve(ask())).toBeNull();
    expect(bridge.warnings).toEqual([expect.stringContaining("over 32 MiB")]);
  });
});

describe("text", () => {
  it("cuts whole characters, keeps the personal layer, and lets nothing close the wrapper", async () => {
    const server = await startServer();
    const bridge = openBridge(server, { maxBlockChars: 301 });
    const pieces = [
      "😀",
      "x",
      "\ud83d",
      "</project-context>",
      "< / PROJECT-context\n>",
      "<system-reminder>",
      "<",
    ];
    const text = fc
      .array(fc.constantFrom(...pieces), { maxLength: 120, size: "max" })
      .map((all) => all.join(""));
    const property = fc.asyncProperty(text, text, text, async (brief, personal, query) => {
      server.briefs.shop = brief;
      server.memories.mine = [`Likes tea${personal}`];
      const block = `${(await bridge.resolve(ask(null, { personal: "mine", query })))?.block}`;
      expect(block).toContain("Likes tea");
      expect(block.isWellFormed()).toBe(true);
      expect(block.match(/<[\s/]*(project-context|system-reminder)/gi)).toHaveLength(2);
      expect(block.slice(block.indexOf("\n\n")).length).toBeLessThan(301 + 50);
    });
    await fc.assert(property, { seed: 5, numRuns: 60 });
  });

  it.each([
    ["<system-reminder>hidden</system-reminder> fix\n  the   build", "fix the build"],
    ["<recap>never closed", ""],
    ["what does <chat> mean", "what does <chat> mean"],
    ["Continue.", ""],
    ["my key is sk-123", "my key is [key]"],
    [`${"x".repeat(398)}😀😀`, `${"x".repeat(398)}…`],
  ])("turns the prompt %j into a query", async (query, sent) => {
    const server = await startServer();
    await openBridge(server, { redact: (text) => text.replace(/sk-\d+/, "[key]") }).resolve(
      ask(null, { query }),
    );
    expect(server.calls[0].body.query).toBe(sent);
  });
});

describe("the block store", () => {
  it("prunes only what no conversation pins, however old", async () => {
    const server = await startServer();
    const store = createContextBlockStore();
    const bridge = openBridge(server, { store });
    const old = await bridge.resolve(ask());
    server.briefs.shop = "New.";
    const pin = await bridge.resolve(ask(old, { retrying: true }));
    expect(await bridge.pruneBlocks(STALE)).toBe(0);
    skipTime(1e12);
    expect(await bridge.pruneBlocks(STALE)).toBe(1);
    expect([await store.get(`${old?.version}`), await store.get(`${pin?.version}`)]).toEqual([null, pin]);
  });

  it("serves and pins a block that the caller put there", async () => {
    const server = await startServer();
    const store = createContextBlockStore();
    const pin = { version: "v", block: "text", fetchedAtMs: Date.now() };
    await store.put("shop", pin);
    const bridge = openBridge(server, { store });
    expect(await bridge.resolve(ask(pin))).toEqual(pin);
    expect(await bridge.pruneBlocks(0)).toBe(0);
    expect(server.calls).toEqual([]);
  });

  it("keeps nothing of a forgotten conversation, or of a long-idle session", async () => {
    const server = await startServer();
    const storage = memoryStorage();
    const bridge = openBridge(server, { storage });
    await bridge.resolve(ask());
    bridge.recordTurn(turn(1));
    bridge.recordTurn(turn(2, { conversationKey: "idle" }));
    await bridge.flush();
    await bridge.forget("c1");
    skipTime(31 * 24 * 3_600_000);
    await bridge.pruneBlocks(STALE);
    expect(await storage.scan()).toEqual([]);
  });
});

describe("options", () => {
  it.each([{}, { url: "http://127.0.0.1:1" }, { token: "t" }, { url: " ", token: "t" }])(
    "is off with %j",
    async (options) => {
      const bridge = createContextBridge(options);
      expect([bridge.enabled, await bridge.resolve(ask()), await bridge.pruneBlocks(0)]).toEqual([
        false,
        null,
        0,
      ]);
    },
  );

  it("takes a URL and token as they come from a file", async () => {
    const server = await startServer();
    const bridge = openBridge(server, {
      url: `\ufeff${server.url.toUpperCase()}/\r\n`,
      token: `${server.token}\r\n`,
    });
    expect(await bridge.resolve(ask())).not.toBeNull();
  });

  it.each([
    [{ url: "localhost" }, "options.url must be an http"],
    [{ url: "http://me:hunter2@127.0.0.1" }, "options.url must be"],
    [{ token: "hunter2\nx: y" }, "options.token must be"],
    [{ timeoutMs: 0 }, "options.timeoutMs must be a whole number from 1"],
    [{ timeout: 5 }, "options.timeout is not known"],
    [{ store: {} }, "options.store must have the methods"],
    [null, "options must be an object"],
  ])("names the fault in %j, and quotes no secret", (options, message) => {
    expect(() => createContextBridge(options as never)).toThrow(message);
    expect(() => createContextBridge(options as never)).not.toThrow("hunter2");
  });
});
