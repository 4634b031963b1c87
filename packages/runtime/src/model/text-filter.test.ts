import { describe, expect, test } from "vitest";
import { ProviderError } from "../index.js";
import { checkpoint, never, nextTask, plugin, start, text, tool, toolCall } from "../runtime.fixture.js";

const usage = { inputTokens: 1, outputTokens: 1 };
const delta = (text) => ({ type: "text_delta", text });
const filter = (hook, more) => plugin("filter", { "model-text": hook }, more);
const shout = filter(({ text }) => ({ text: text.toUpperCase() }));

/** A provider that plays one list of steps for each attempt: events, functions to wait for, an error or a reply. */
function playing(...attempts) {
  const provider = {
    name: "test",
    model: "m",
    async sendMessage(_, { onEvent, signal }) {
      provider.signal = signal;
      let said = "";
      for (const step of attempts.shift()) {
        if (step instanceof Error) throw step;
        if (Array.isArray(step)) return { content: step, model: "m", stopReason: "end_turn", usage };
        if (typeof step === "function") await step();
        else onEvent(step);
        if (step.type === "text_delta") said += step.text;
      }
      return { content: [text(said)], model: "m", stopReason: "end_turn", usage };
    },
  };
  return provider;
}

const slowly = (...pieces) => pieces.flatMap((piece) => [delta(piece), nextTask]);

/** What a client has on its screen. */
const shownIn = (events) =>
  events.reduce(
    (shown, event) =>
      event.type === "reply_discarded" ? "" : shown + (event.type === "text_delta" ? event.text : ""),
    "",
  );

function recording(calls, hook = () => {}) {
  return filter((ctx) => {
    calls.push([ctx.text, ctx.isFinal]);
    return hook(ctx);
  });
}

describe("model-text", () => {
  test("gets what it held back and then what is new, and the final call holds nothing", async () => {
    const calls = [];
    const { ask, seen } = await start(playing(slowly("abc", "de")), {
      plugins: [recording(calls, () => ({ hold: 2 }))],
    });
    expect((await ask()).text).toBe("abcde");
    expect(calls).toEqual([
      ["abc", false],
      ["bcde", false],
      ["de", true],
    ]);
    expect(seen("text_delta").map(({ text }) => text)).toEqual(["a", "bc", "de"]);
  });

  test("neither a hold nor the provider can split a character", async () => {
    const calls = [];
    const { ask, seen } = await start(playing(slowly("a\ud83d", "\ude00", "b")), {
      plugins: [recording(calls, () => ({ hold: 1 }))],
    });
    expect((await ask()).text).toBe("a😀b");
    expect(calls.map(([text]) => text)).toEqual(["a", "a😀", "😀b", "b"]);
    expect(seen("text_delta").map(({ text }) => text)).toEqual(["a", "😀", "b"]);
  });

  test("deltas that arrive while it is busy are joined", async () => {
    const calls = [];
    const { reached, release, wait } = checkpoint();
    const steps = [delta("a"), () => reached, ...slowly("b", "c"), release];
    await (await start(playing(steps), { plugins: [recording(calls, wait)] })).ask();
    expect(calls.map(([text]) => text)).toEqual(["a", "bc", ""]);
  });

  test.each([
    ["does not stream", [[text("one")]], [["one", true]]],
    [
      "streams other text than it gives",
      [...slowly("two"), [text("one")]],
      [
        ["two", false],
        ["one", true],
      ],
    ],
  ])("a provider that %s has its reply vetted whole", async (_, steps, expected) => {
    const calls = [];
    const { ask, events } = await start(playing(steps), {
      plugins: [recording(calls, shout.hooks["model-text"])],
    });
    expect([(await ask()).text, shownIn(events), calls]).toEqual(["ONE", "ONE", expected]);
  });

  test("blocks before the first change stay as they are, and calls keep their place", async () => {
    const first = { ...text("ONE "), providerMetadata: { vendor: { id: 1 } } };
    const reply = [first, text("two "), toolCall("t", {}, "id"), text("three")];
    const { ask, transcript } = await start([reply, "End"], { plugins: [shout], tools: [tool("t")] });
    await ask();
    expect((await transcript())[1].content).toEqual([first, text("TWO THREE"), reply[2]]);
  });

  test("it also vets a summary", async () => {
    const { ask, runtime, provider } = await start(["Hi", "in short", "Bye"], { plugins: [shout] });
    await ask();
    await runtime.conversations.compact("c");
    await ask();
    expect(provider.requests[2].messages[0].content[0].text).toContain("IN SHORT");
  });

  test("a cancellation keeps what was shown, and never shows what was held", async () => {
    const controller = new AbortController();
    const steps = [...slowly("Hello wor"), () => controller.abort(), never];
    const { ask, events } = await start(playing(steps), {
      plugins: [filter(() => ({ hold: 3 }), { critical: true })],
    });
    expect(await ask("Hi", { signal: controller.signal })).toMatchObject({
      exitReason: "aborted_via_error",
      text: "Hello ",
    });
    expect(JSON.stringify(events)).not.toContain("wor");
  });

  test("a failure passes the text on unchanged, unless the plugin is critical", async () => {
    const fragile = ({ text }) => (text.includes("b") ? { hold: -1 } : { text: text.toUpperCase() });
    const lax = await start(playing(slowly("a", "b", "c")), { plugins: [filter(fragile)] });
    expect([(await lax.ask()).text, lax.seen("hook_failed").length]).toEqual(["AbC", 1]);

    const strict = await start(playing([...slowly("a", "b"), never]), {
      plugins: [filter(fragile, { critical: true })],
    });
    expect(await strict.ask()).toMatchObject({
      exitReason: "aborted_by_hook",
      text: "",
      error: { plugin: "filter" },
    });
    expect([shownIn(strict.events), strict.provider.signal.aborted]).toEqual(["", true]);
  });

  test.each([
    [false, ["thinking_delta", "text_delta", "tool_input_delta"]],
    [true, ["text_delta"]],
  ])("with critical: %s, listeners hear %s", async (critical, types) => {
    const steps = [
      { type: "thinking_delta", text: "Hm" },
      delta("a"),
      { type: "tool_input_delta", id: "1", name: "t", text: "{" },
    ];
    const { ask, events } = await start(playing(steps), { plugins: [filter(nextTask, { critical })] });
    await ask();
    expect(events.map(({ type }) => type).filter((type) => type.endsWith("_delta"))).toEqual(types);
  });
});

test.each(["call_1", "not a legal id!"])(
  "input streams under the id that the call %j is stored with",
  async (id) => {
    const input = (text) => ({ type: "tool_input_delta", id, name: "t", text });
    const steps = [input(""), input('{"a"'), input(""), input(":1}"), [toolCall("t", { a: 1 }, id)]];
    const { ask, seen } = await start(playing(steps, steps, slowly("Done")), { tools: [tool("t")] });
    await ask();
    const expected = seen("tool_call").flatMap(({ call }) =>
      ["", '{"a"', ":1}"].map((text) => [call.id, "t", text]),
    );
    expect(seen("tool_input_delta").map(({ toolUseId, name, text }) => [toolUseId, name, text])).toEqual(
      expected,
    );
    expect(new Set(expected.map(([id]) => id)).size).toBe(2);
  },
);

test("a secret is never shown or stored, and shown text is stored text, whatever happens to a stream", async () => {
  const endings = new Set();
  for (let seed = 1; seed <= 300; seed++) {
    let state = Math.imul(seed, 0x9e3779b1);
    const random = (below) => {
      state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
      return Math.floor((state / 2 ** 32) * below);
    };
    const pick = (...choices) => choices[random(choices.length)];
    const maybeWait = () => pick(undefined, Promise.resolve(), nextTask());
    const controller = new AbortController();

    const whole = `x${Array.from({ length: 12 }, () => pick("#SECRET#", "😀", "é", " ", "word", "#", "a\n")).join("")}`;
    const split = () => {
      const steps = [];
      for (let at = 0, size = 0; at < whole.length; at += size) {
        size = 1 + random(7);
        steps.push(delta(whole.slice(at, at + size)), maybeWait);
        if (random(8) === 0)
          steps.push({
            type: pick("thinking_delta", "tool_input_delta"),
            id: "1",
            name: "t",
            text: "#SECRET#",
          });
      }
      return steps;
    };
    const cutShort = (...last) => [...split().slice(0, random(20)), ...last];
    const attempts = Array.from({ length: random(3) }, () =>
      cutShort(new ProviderError("Overloaded", { kind: "unavailable" })),
    );
    const cut = 1 + random(whole.length - 1);
    const blocks = [text(whole.slice(0, cut)), text(whole.slice(cut))];
    const isSplittable = blocks.every(({ text }) => text.isWellFormed() && text.trim());
    attempts.push(
      pick(
        split(),
        [...split(), ...(isSplittable ? [blocks] : [])],
        [[text(whole)]],
        cutShort(() => controller.abort(), never),
      ),
    );

    const failEvery = pick(1e9, 1e9, 12);
    const redactor = async (ctx) => {
      await maybeWait();
      if (random(failEvery) === 0) throw new Error(ctx.text);
      ctx.text = ctx.text.replaceAll("#SECRET#", "***");
      ctx.hold = 7;
    };
    const dawdler = async (ctx) => {
      await maybeWait();
      ctx.hold = random(9);
      if (random(6) === 0) throw new Error(ctx.text);
    };
    const swapper = (ctx) => ({ text: ctx.text.replaceAll("é", "😀"), hold: random(3) });
    const plugins = [
      plugin("redactor", { "model-text": redactor }, { critical: true }),
      plugin("swapper", { "model-text": swapper }),
    ];
    plugins.splice(random(3), 0, plugin("dawdler", { "model-text": dawdler }));

    const { ask, events, logs, runtime } = await start(playing(...attempts), { plugins });
    const { exitReason, text: returned } = await ask("Go", { signal: controller.signal });
    const stored = await runtime.conversations.transcript("c");
    const everything = [events, logs, stored].map((part) => JSON.stringify(part)).join();
    const storedText = stored[1]?.message.content.map(({ text }) => text).join("") ?? "";
    const safe = whole.replaceAll("#SECRET#", "***").replaceAll("é", "😀");

    expect(everything, `seed ${seed}`).not.toMatch(/SECRET|\\ud[89a-f]|\ufffd/);
    expect([shownIn(events), returned], `seed ${seed}`).toEqual([storedText, storedText]);
    expect(storedText, `seed ${seed}`).toBe(
      exitReason === "no_tool_calls" ? safe : safe.slice(0, storedText.length),
    );
    endings.add(exitReason);
    await runtime.close();
  }
  expect([...endings].sort()).toEqual(["aborted_by_hook", "aborted_via_error", "no_tool_calls"]);
}, 60_000);

test("a hook that throws on every piece is logged once a reply, and each failure is an event", async () => {
  const broken = filter(() => {
    throw new Error("Broken");
  });
  const provider = playing(slowly("a", "b", "c"), slowly("d", "e"));
  const { ask, logs, seen } = await start(provider, { plugins: [broken] });
  expect((await ask()).text).toBe("abc");
  expect([logs.length, seen("hook_failed").length]).toEqual([1, 4]);
  await ask();
  expect(logs).toHaveLength(2);
});
