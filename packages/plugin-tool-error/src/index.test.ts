import { createRuntime } from "@vellumai/runtime";
import { scriptedProvider, toolCall } from "@vellumai/testing";
import { expect, onTestFinished, test } from "vitest";
import toolError from "./index.js";

const execute = ({ ok, hang }) => {
  if (hang) return new Promise(() => {});
  return ok ? "fine" : { content: "broken", isError: true };
};
const tool = (name) => ({ name, input_schema: { type: "object" }, timeoutMs: 50, execute });
const fetch = (input) => toolCall("fetch", input);
const gate = {
  name: "gate",
  hooks: {
    "pre-tool-use": ({ call }) => (call.input.refuse ? { decision: { type: "reject", reason: "no" } } : {}),
  },
};

/** What the model is told after each reply. */
async function adviceAfter(replies, { plugins = [], options, messages } = {}) {
  const provider = scriptedProvider([...replies, "Done"]);
  const runtime = await createRuntime({
    profiles: { main: { provider } },
    tools: [tool("fetch"), tool("other")],
    plugins: [gate, ...plugins, toolError(options)],
  });
  onTestFinished(() => runtime.close());
  const { id } = await runtime.conversations.create({ messages });
  await runtime.send({ conversationId: id, prompt: "Go" }).result;
  expect(JSON.stringify(await runtime.conversations.transcript(id))).not.toContain("system_notice");
  return provider.requests.slice(1).map(({ messages }) =>
    messages
      .at(-1)
      .content.flatMap((block) => block.text ?? [])
      .join(),
  );
}

const saying = (pattern) => expect.stringMatching(pattern);

test("coaches two failures, and says to stop from the third", async () => {
  expect(await adviceAfter([1, 2, 3, 4].map((n) => fetch({ n })))).toEqual([
    saying(/^<system_notice>The tool fetch failed\. .*try again.*<\/system_notice>$/),
    saying(/2 times in a row.*try again/),
    saying(/3 times in a row\. Stop/),
    saying(/4 times in a row\. Stop/),
  ]);
});

test("notices the same arguments in any order, even if a gate rewrites them", async () => {
  let count = 0;
  const stamp = {
    name: "stamp",
    hooks: { "pre-tool-use": ({ call }) => void Object.assign(call.input, { at: count++ }) },
  };
  const advice = await adviceAfter([fetch({ a: 1, b: 2 }), fetch({ b: 2, a: 1 })], { plugins: [stamp] });
  expect(advice[1]).toMatch("do not repeat it");
});

test("the tool's own success ends the streak, and another's does not", async () => {
  const advice = await adviceAfter([
    fetch({ n: 1 }),
    toolCall("other", { ok: true }),
    fetch({ n: 2 }),
    fetch({ ok: true }),
    fetch({ n: 1 }),
  ]);
  expect(advice).toEqual([saying(/failed\./), "", saying(/2 times/), "", saying(/failed\..*try again/)]);
});

test("a refused call gets no coaching, and does not count", async () => {
  const advice = await adviceAfter([
    fetch({ n: 1 }),
    fetch({ refuse: true }),
    toolCall("missing"),
    fetch({ n: 2 }),
  ]);
  expect(advice).toEqual([saying(/failed\./), "", "", saying(/2 times/)]);
});

test("parallel failures count as one attempt", async () => {
  const advice = await adviceAfter([[1, 2, 3].map((n) => fetch({ n })), fetch({ n: 4 })]);
  expect(advice[0]).not.toMatch("Stop");
  expect(advice[1]).toMatch("2 times");
});

test("a call that timed out is to be checked, not retried", async () => {
  const [advice] = await adviceAfter([fetch({ hang: true })]);
  expect(advice).toMatch("may have taken effect");
  expect(advice).not.toMatch("try again");
});

test("reads the streak from a history that it never saw", async () => {
  const messages = [
    { role: "user", content: [{ type: "text", text: "Go" }] },
    { role: "assistant", content: [toolCall("fetch", {}, "a")] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: "a", content: "broken", is_error: true }] },
    { role: "assistant", content: [{ type: "text", text: "It failed." }] },
  ];
  expect(await adviceAfter([fetch({})], { messages, options: { maxFailures: 2 } })).toEqual([
    saying(/2 times in a row\. Stop/),
  ]);
});

test("adds to what another plugin said", async () => {
  const hint = { name: "hint", hooks: { "post-tool-use": () => ({ additionalContext: "Mind the gap." }) } };
  expect(await adviceAfter([fetch({})], { plugins: [hint] })).toEqual([
    saying(/^Mind the gap\.\n<system_notice>/),
  ]);
});

test("a successful call reads nothing but its outcome", () => {
  const read = [];
  toolError().hooks["post-tool-use"](new Proxy({}, { get: (_, field) => read.push(field) && "success" }));
  expect(read).toEqual(["outcome"]);
});

test.each([{ maxFailures: 0 }, { maxFailures: "3" }, { retries: 1 }])("refuses %j", (options) => {
  expect(() => toolError(options)).toThrow(`"${Object.keys(options)}"`);
});
