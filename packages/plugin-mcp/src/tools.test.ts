import fc from "fast-check";
import { describe, expect, test } from "vitest";
import mcp from "./index.js";
import { toolNameOf } from "./names.js";
import { sessionHttp, start, statelessHttp, stdio, until } from "./setup.fixture.js";

const ALL = ["reply", "about", "big", "crash", "refuse", "wait", "stock"].map((name) => `mcp__shop__${name}`);

describe.each([
  ["stdio", stdio],
  ["HTTP with sessions", sessionHttp],
  ["stateless HTTP", statelessHttp],
])("over %s", (_, serve) => {
  test("offers every page of tools, and returns text, media, structure and errors", async () => {
    const { tools, call, warnings } = await start({ shop: await serve() });
    expect((await tools()).toSorted()).toEqual(ALL.toSorted());

    const content = [
      { type: "text", text: "A chart" },
      { type: "image", mimeType: "image/png", data: "cG5n" },
      { type: "resource", resource: { uri: "shop://a", text: "Notes" } },
      { type: "resource", resource: { uri: "shop://b", mimeType: "application/pdf", blob: "cGRm" } },
      { type: "resource_link", uri: "shop://c", name: "C" },
    ];
    expect(await call("mcp__shop__reply", { content })).toMatchObject({
      content: 'A chart\n[Resource "shop://a"]\nNotes\n[Link {"uri":"shop://c","name":"C"}]',
      contentBlocks: [
        { type: "image", source: { type: "base64", media_type: "image/png", data: "cG5n" } },
        { type: "file", source: { type: "base64", media_type: "application/pdf", data: "cGRm" } },
      ],
    });
    expect((await call("mcp__shop__reply", { content: [], structuredContent: { n: 1 } })).content).toBe(
      '{"n":1}',
    );
    expect(await call("mcp__shop__reply", { content: [content[0]], isError: true })).toMatchObject({
      is_error: true,
    });
    expect(await call("mcp__shop__refuse")).toMatchObject({
      is_error: true,
      content: expect.stringMatching(/Out of stock$/),
    });
    expect(warnings).toEqual([]);
  });

  test("follows changes to the list, and shows progress and passes on cancellation", async () => {
    const { tools, call, send, about } = await start({ shop: await serve() });
    await call("mcp__shop__stock", { tools: [{ name: "new" }] });
    await until(async () => (await tools()).includes("mcp__shop__new"));
    expect((await call("mcp__shop__new")).content).toBe("ran new");
    await call("mcp__shop__stock", { tools: [] });
    await until(async () => (await tools()).length === ALL.length);

    const controller = new AbortController();
    const turn = send("mcp__shop__wait", {}, { signal: controller.signal });
    for await (const { type, text } of turn) {
      if (type === "tool_output" && text === "Waiting\n") controller.abort();
    }
    expect((await turn.result).exitReason).toBe("aborted_during_tools");
    await until(async () => (await about()).cancelled);
  });
});

test("odd names become legal and distinct, and still reach their own tool", async () => {
  const names = ["a.b", "a_b", "a/b", "检索", `${"x".repeat(70)}1`, `${"x".repeat(70)}2`];
  const { tools, call } = await start({
    "my shop!": { ...(await statelessHttp({ extra: names.map((name) => ({ name })) })), tools: names },
  });
  const answers = await Promise.all((await tools()).map(async (name) => (await call(name)).content));
  expect(answers.toSorted()).toEqual(names.map((name) => `ran ${name}`).toSorted());
});

test("any two tools of a server get legal and different names", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "_", ".", "é", "😀", "x".repeat(30)) });
  fc.assert(
    fc.property(text, fc.uniqueArray(text), (server, tools) => {
      const names = tools.map((tool) => toolNameOf(server, tool));
      return new Set(names).size === tools.length && names.every((name) => /^[\w-]{1,64}$/.test(name));
    }),
    { seed: 3 },
  );
});

test("a tool with a broken schema costs only itself, and input is checked against the others'", async () => {
  const state = {
    extra: [
      { name: "broken", inputSchema: { type: "object", properties: { a: { $ref: "#/nowhere" } } } },
      { name: "strict", inputSchema: { type: "object", required: ["id"] } },
    ],
  };
  const { call } = await start({ shop: await statelessHttp(state) });
  expect((await call("mcp__shop__broken", { a: 1 })).is_error).toBe(true);
  expect((await call("mcp__shop__strict")).content).toMatch(/^Not run:/);
  expect(state.calls).toBeUndefined();
  expect((await call("mcp__shop__strict", { id: 1 })).content).toBe("ran strict");
});

test("output that does not fit its schema is an error that may have run", async () => {
  const extra = [{ name: "pay", outputSchema: { type: "object", required: ["receipt"] } }];
  const { call } = await start({ shop: await statelessHttp({ extra }) });
  expect(await call("mcp__shop__pay")).toMatchObject({
    is_error: true,
    content: expect.stringContaining("may have run"),
  });
});

test.each([
  [{}, ["medium", "high", "medium"], false],
  [{ trustHints: true }, ["low", "high", "medium"], true],
  [{ riskLevel: "low" }, ["low", "low", "low"], false],
])("with %j, gates see the risks %j and can stop a call", async (config, risks, readOnly) => {
  const extra = [
    { name: "peek", annotations: { readOnlyHint: true } },
    { name: "wipe", annotations: { destructiveHint: true } },
    { name: "plain" },
  ];
  const state = { extra };
  const seen = [];
  const forbid = ({ tool }) => seen.push(tool) && { decision: { type: "forbid", reason: "No" } };
  const plugins = [{ name: "gate", hooks: { "pre-tool-use": forbid } }];
  const { call } = await start({ shop: { ...(await statelessHttp(state)), ...config } }, { plugins });
  for (const { name } of extra) await call(`mcp__shop__${name}`);

  expect(seen.map(({ riskLevel }) => riskLevel)).toEqual(risks);
  expect(seen[0]).toMatchObject({ readOnly, plugin: "mcp", category: "mcp:shop" });
  expect(state.calls).toBeUndefined();
});

test("with no server to start, the plugin has no hooks", () => {
  expect(mcp().hooks).toEqual({});
  expect(mcp({ mcpServers: { off: { command: "x", disabled: true, autoApprove: [] } } }).hooks).toEqual({});
});

test.each([
  [{ mcpServers: [] }, '"mcpServers" must be an object'],
  [{ mcpServers: { a: "npx" } }, '"mcpServers.a" must be an object'],
  [{ mcpServers: { a: {} } }, '"mcpServers.a.command" must be given, or else a url'],
  [{ mcpServers: { a: { command: "x", args: "-y" } } }, '"mcpServers.a.args" must be a list'],
  [{ mcpServers: { a: { command: "x", env: { PORT: 1 } } } }, '"mcpServers.a.env.PORT" must be a string'],
  [{ mcpServers: { a: { command: "x", tool: [] } } }, '"mcpServers.a.tool" is not an option'],
  [{ mcpServers: { a: { url: "example.com" } } }, '"mcpServers.a.url" must start with http'],
  [{ mcpServers: { "a b": { command: "x" }, a__b: { command: "x" } } }, 'share tool names with "a b"'],
  [{ startupWaitMs: -1 }, '"startupWaitMs" must be'],
])("refuses %j", (options, message) => {
  expect(() => mcp(options)).toThrow(message);
});

test("a tool that is out of form is mended, or costs only itself", async () => {
  const inputSchema = { anyOf: [{ required: ["id"] }, { required: ["name"] }] };
  const tools = [
    { name: "either", inputSchema },
    { name: "bare" },
    { name: "text", inputSchema: { type: "string" } },
  ];
  async function intercept(request) {
    const { id, method } = await request
      .clone()
      .json()
      .catch(() => ({}));
    return method === "tools/list" ? Response.json({ jsonrpc: "2.0", id, result: { tools } }) : undefined;
  }
  const { call, warnings } = await start({ shop: await sessionHttp({ intercept }) });
  expect(warnings).toEqual([expect.stringMatching(/left out: text$/)]);
  expect((await call("mcp__shop__bare")).content).toBe("ran bare");
  expect((await call("mcp__shop__either", { id: 1 })).content).toBe("ran either");
  expect((await call("mcp__shop__either", {})).content).toMatch(/^Not run/);
});

test("progress with no message is shown as a count", async () => {
  const { send } = await start({ shop: await sessionHttp({ extra: [{ name: "count" }] }) });
  const shown = [];
  for await (const { type, text } of send("mcp__shop__count")) if (type === "tool_output") shown.push(text);
  expect(shown).toEqual(["1 of 2\n"]);
});

test("a working directory that cannot be had does not stop a turn that needs none", async () => {
  const workingDir = () => JSON.parse("no folder");
  const plugins = [{ name: "last", hooks: { "turn-end"() {} } }];
  const { runtime, warnings } = await start({ shop: await statelessHttp() }, { workingDir, plugins });
  expect([(await runtime.send({ prompt: "Hello" }).result).text, warnings]).toEqual(["Done", []]);
});
