import { createRuntime, ProviderError } from "@vellumai/runtime";
import { scriptedProvider, toolCall } from "@vellumai/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import recovery from "./index.js";

const text = (text) => ({ type: "text", text });
const cut = (...content) => ({ content, stopReason: "max_tokens" });
const empty = { content: [] };

async function start(script, options, plugins = []) {
  const provider = scriptedProvider(script);
  const execute = vi.fn(() => "saved");
  const runtime = await createRuntime({
    profiles: { main: { provider } },
    tools: [{ name: "save", execute }],
    plugins: [...plugins, recovery(options)],
  });
  onTestFinished(() => runtime.close());
  const send = (more) => runtime.send({ conversationId: "c", prompt: "Go", ...more }).result;
  const nudgeIn = (index) => provider.requests[index].messages.at(-1).content.at(-1).text;
  return { runtime, send, execute, nudgeIn, requests: provider.requests };
}

test.each(["max_tokens", "length", "MAX_TOKENS", "max_output_tokens", "model_context_window_exceeded"])(
  "continues a reply cut by %s, and the result holds the whole answer",
  async (stopReason) => {
    const { runtime, send, requests, nudgeIn } = await start([
      { content: [text("Once up")], stopReason },
      cut(text("on a ")),
      "time.",
    ]);
    expect(await send()).toMatchObject({ text: "Once upon a time.", exitReason: "no_tool_calls" });
    expect(requests[1].messages[1]).toEqual({ role: "assistant", content: [text("Once up")] });
    expect(requests[2].messages.slice(0, 3)).toEqual(requests[1].messages);
    expect(nudgeIn(1)).toMatch(/^<system_notice>.*Go on.*<\/system_notice>$/);
    expect(JSON.stringify(await runtime.conversations.transcript("c"))).not.toContain("system_notice");
  },
);

test("continues three times a run, and as often again in the next", async () => {
  const { send } = await start(() => cut(text("a")));
  for (const _ of [1, 2]) {
    expect(await send()).toMatchObject({ text: "aaaa", exitReason: "max_tokens_reached" });
  }
});

test("runs at the same time count for themselves", async () => {
  const { send } = await start(() => cut(text("a")), { maxContinuations: 1 });
  const results = await Promise.all(["x", "y", "z"].map((conversationId) => send({ conversationId })));
  expect(results.map(({ text }) => text)).toEqual(["aa", "aa", "aa"]);
});

test.each([
  ["a call", toolCall("save")],
  ["thinking", { type: "thinking", thinking: "Hm", signature: "s" }],
])("asks for an answer when the limit came inside %s", async (_, block) => {
  const { send, execute, nudgeIn } = await start([cut(block), "Short."]);
  expect((await send()).text).toBe("Short.");
  expect(nudgeIn(1)).toMatch("answer now");
  expect(execute).not.toHaveBeenCalled();
});

test.each([[[]], [[text(" \n")]], [[{ type: "thinking", thinking: "Hm", signature: "s" }]]])(
  "asks again after the empty reply %j",
  async (content) => {
    const { send, nudgeIn } = await start([toolCall("save"), { content }, "Saved."]);
    expect((await send()).text).toBe("Saved.");
    expect(nudgeIn(2)).toMatch("was empty");
  },
);

test("asks again only once", async () => {
  const { send, requests } = await start(() => empty);
  expect(await send()).toMatchObject({ text: "", exitReason: "no_tool_calls" });
  expect(requests).toHaveLength(2);
});

test("an empty continuation just ends the answer", async () => {
  const { send, requests } = await start([cut(text("All of it.")), empty]);
  expect((await send()).text).toBe("All of it.");
  expect(requests).toHaveLength(2);
});

test("adds nothing when another plugin has already asked again", async () => {
  const again = {
    name: "again",
    hooks: { "post-model-call": ({ content }) => (content.length ? {} : { decision: "continue" }) },
  };
  const { send, requests } = await start([empty, "Here."], {}, [again]);
  await send();
  expect(requests[1].messages).toEqual(requests[0].messages);
});

test.each([
  ["a refusal", { content: [], stopReason: "refusal" }],
  ["a filtered reply", { content: [], stopReason: "content_filter" }],
  ["a rejection", new ProviderError("No", { kind: "invalid_request" })],
  ["another call site", cut(text("a")), {}, { callSite: "heartbeatAgent" }],
  ["an empty reply, if told to", empty, { nudgeEmptyReply: false }],
  ["a cut-off reply, if told to", cut(text("a")), { maxContinuations: 0 }],
])("leaves alone %s", async (_, reply, options, more) => {
  const { send, requests } = await start(() => reply, options);
  await send(more);
  expect(requests).toHaveLength(1);
});

test.each([{ maxContinuations: 6 }, { nudgeEmptyReply: "no" }, { nudges: 1 }])("refuses %j", (options) => {
  expect(() => recovery(options)).toThrow(`"${Object.keys(options)}"`);
});
