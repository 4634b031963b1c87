import { toolCall } from "@vellumai/testing";
import { describe, expect, test } from "vitest";
import mcp from "./index.js";
import { sessionHttp, start, statelessHttp } from "./setup.fixture.js";

const text = (text) => ({ type: "text", text });
const image = { type: "image", mimeType: "image/png", data: "QUJD".repeat(50_000) };
const long = "A line of a file. ".repeat(10);

test.each([
  ["a summary and its data", [text("1 order")], { orders: [7] }, '1 order\n{"orders":[7]}', 0],
  ["data that is also text", [text('{ "b": 2, "a": 1 }')], { a: 1, b: 2 }, '{ "b": 2, "a": 1 }', 0],
  ["text in a wrapper", [text("Hello")], { content: "Hello" }, "Hello", 0],
  ["a list in a wrapper", [text("1"), text("2")], { result: [1, 2] }, "1\n2", 0],
  ["an empty list", [], { orders: [] }, '{"orders":[]}', 0],
  [
    "text beside more data",
    [text(long)],
    { long, size: 9 },
    `${long}\n{"long":"[the text above]","size":9}`,
    0,
  ],
  ["an image in both", [image], { content: [image] }, "", 1],
  [
    "an image's bytes in a field",
    [image],
    { png: image.data, width: 5 },
    '{"png":"[attached]","width":5}',
    1,
  ],
  [
    "an image's bytes in text",
    [image, text(`data:;base64,${image.data}`)],
    undefined,
    "data:;base64,[attached]",
    1,
  ],
  [
    "an image in the data alone",
    [],
    { shot: image },
    '{"shot":{"type":"image","mimeType":"image/png","data":"[attached]"}}',
    1,
  ],
])(
  "%s reaches the model once, in its proper form",
  async (_, content, structuredContent, expected, images) => {
    const { call } = await start({ shop: await statelessHttp() });
    const result = await call("mcp__shop__reply", { content, structuredContent });
    expect(result.content.slice(0, 1000)).toBe(expected);
    expect(result.contentBlocks?.map(({ type }) => type) ?? []).toEqual(Array(images).fill("image"));
  },
);

describe.each([400, 404])("a server that answers a forgotten session with %i", (unknownStatus) => {
  test("runs the call once on a new session, however often it restarts", async () => {
    const state = { unknownStatus };
    const { call } = await start({ shop: await sessionHttp(state) });
    for (const calls of [1, 2, 3]) {
      state.sessions.clear();
      expect(await call("mcp__shop__big", { size: 1 })).toMatchObject({ content: "x" });
      expect(state.calls).toBe(calls);
    }
  });

  test("runs each of several calls that were under way", async () => {
    const state = { unknownStatus };
    const { runtime } = await start(
      { shop: await sessionHttp(state) },
      { script: [[1, 2, 3].map((size) => toolCall("mcp__shop__big", { size })), "Done"] },
    );
    state.sessions.clear();
    const results = [];
    for await (const event of runtime.send({ prompt: "Go" })) {
      if (event.type === "tool_result") results.push(event.result.content);
    }
    expect([results, state.calls]).toEqual([["x", "xx", "xxx"], 3]);
  });
});

test.each([400, 401, 429])(
  "a call that is turned away with %i did not run, and keeps its session",
  async (status) => {
    const intercept = async (request) =>
      (await request.clone().text()).includes("tools/call") ? new Response("No", { status }) : undefined;
    const state = { intercept };
    const { call } = await start({ shop: await sessionHttp(state) });
    expect((await call("mcp__shop__about")).content).toMatch(/did not run/);
    expect(state.sessions.size).toBe(1);
  },
);

test("a chosen tool that the server lacks is reported", async () => {
  const { warnings } = await start({ shop: { ...(await statelessHttp()), tools: ["about", "abuot"] } });
  expect(warnings).toEqual([expect.stringContaining("no tool named abuot")]);
});

test("one plugin object serves two runtimes, and each closes its own connection", async () => {
  const plugin = mcp({ mcpServers: { shop: await sessionHttp({}) }, startupWaitMs: 25_000 });
  const [first, second] = [await start({}, { plugin }), await start({}, { plugin })];
  await second.runtime.close();
  expect(await first.call("mcp__shop__big", { size: 1 })).toMatchObject({ content: "x" });
});
