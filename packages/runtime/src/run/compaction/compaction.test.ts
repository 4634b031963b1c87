import { scriptedProvider, strictProvider } from "@vellumai/testing";
import { describe, expect, test } from "vitest";
import { memoryStore, ProviderError } from "../../index.js";
import {
  assistant,
  checkpoint,
  isSummaryCall,
  plugin,
  start,
  text,
  tool,
  toolCall,
  user,
} from "../../runtime.fixture.js";

const WINDOW = 8_000;
const words = (tokens, word = "word") => `${word} `.repeat(Math.ceil((tokens * 3.5) / (word.length + 1)));
const exchanges = (count, tokens, word) =>
  Array.from({ length: count }, (_, at) => [
    user(`Q${at} ${words(tokens, word)}`),
    assistant(`A${at}`),
  ]).flat();
const image = { type: "image", source: { type: "base64", media_type: "image/png", data: "AAAA" } };

/** `replies` answers main calls in turn, and `summary` answers the rest. */
async function windowed(
  replies,
  { summary = () => "The summary", messages, window = WINDOW, ...options } = {},
) {
  let step = 0;
  const inner = scriptedProvider((request) =>
    isSummaryCall(request) ? summary(request) : (replies[step++] ?? "Done"),
  );
  const strict = strictProvider(inner, { window });
  const session = await start(strict, { maxInputTokens: WINDOW, ...options });
  if (messages) await session.runtime.conversations.create({ id: "c", messages });
  const summaries = () => inner.requests.filter(isSummaryCall);
  const steps = () => session.seen("compacted").map(({ step, trigger }) => `${trigger} ${step}`);
  return { ...session, strict, summaries, steps, lastRequest: () => inner.requests.at(-1) };
}

describe("before the window fills", () => {
  test("history of twice the window is summarised in pieces, through the model hooks", async () => {
    const sites = new Set();
    const plugins = [plugin("p", { "pre-model-call": (ctx) => void sites.add(ctx.callSite) })];
    const messages = exchanges(32, 500);
    const { ask, strict, summaries, lastRequest, transcript, seen } = await windowed([], {
      messages,
      plugins,
    });
    await ask("The request");
    expect([strict.refusals, summaries().length > 2, [...sites]]).toEqual([
      [],
      true,
      ["compactionAgent", "mainAgent"],
    ]);
    const summarised = JSON.stringify([summaries(), lastRequest()]);
    expect(messages.filter((_, at) => at % 2 === 0 && !summarised.includes(`Q${at / 2} `))).toEqual([]);
    expect([lastRequest().messages[0].content[0].text, lastRequest().messages.at(-1)]).toEqual([
      expect.stringContaining("The summary"),
      user("The request"),
    ]);
    expect([(await transcript()).length, seen("text_delta").length]).toEqual([66, 1]);
  });

  test("a cut falls between tool rounds, and the request survives word for word", async () => {
    const round = () => Array.from({ length: 10 }, () => toolCall("t"));
    const { ask, strict, steps, lastRequest, seen } = await windowed([round(), round(), round(), round()], {
      tools: [tool("t", () => words(220))],
    });
    expect((await ask("The request")).text).toBe("Done");
    expect([strict.refusals, steps()[0]]).toEqual([[], "mid_turn summary"]);
    expect(lastRequest().messages[1]).toEqual(user("The request"));
    expect(seen("prefix_changed")[0]).toMatchObject({ cause: "compaction", plugin: null });
  });

  test("injected blocks go, edited ones stay, and a note put back causes no second compaction", async () => {
    const heads = [];
    const memory = plugin("memory", {
      "user-prompt-submit": (ctx) => {
        const { content } = ctx.latestMessages.at(-1);
        content[0].text = content[0].text.replace("secret", "***");
        content.unshift(text("Injected note"));
      },
      "pre-compact": (ctx) => heads.push(ctx.messages) && { instructions: "Keep names." },
      "post-compact": (ctx) => void ctx.history.at(-1).content.push(text("Put back")),
    });
    const options = { store: memoryStore(), plugins: [memory], tools: [tool("t", () => words(2_500))] };
    await (await windowed([], options)).ask("Old secret plan");
    const { ask, steps, lastRequest, summaries } = await windowed(
      [toolCall("t"), toolCall("t"), toolCall("t")],
      options,
    );
    await ask("New secret plan");
    expect([steps(), heads[0][0], summaries()[0].systemPrompt]).toEqual([
      ["mid_turn summary"],
      user("Old *** plan"),
      expect.stringContaining("Keep names."),
    ]);
    expect(lastRequest().messages[1]).toEqual(user("New *** plan"));
    expect(JSON.stringify(lastRequest()).match(/Injected note|Put back/g)).toEqual(["Put back"]);
  });

  test("the budget counts tools, the system prompt and room for output", async () => {
    const messages = exchanges(4, 500);
    expect((await windowed([], { messages }).then(async (s) => (await s.ask()) && s)).steps()).toEqual([]);
    const tools = [tool("t", undefined, { description: words(2_000) })];
    const { ask, steps, strict } = await windowed([], {
      messages,
      tools,
      systemPrompt: words(2_000),
      settings: { maxOutputTokens: 2_000 },
    });
    await ask();
    expect([steps(), strict.refusals]).toEqual([["turn_start summary"], []]);
  });

  test.each([
    ["Chinese", "漢字".repeat(200)],
    ["JSON", JSON.stringify(Array.from({ length: 60 }, (_, id) => ({ id, on: "a" })))],
    ["images", [image]],
  ])("%s is not undercounted", async (_, prompt) => {
    const { ask, strict, steps } = await windowed([]);
    for (let turn = 0; turn < 30; turn++) await ask(prompt);
    expect([strict.refusals, steps().length > 0]).toEqual([[], true]);
  });

  test("a failed summary loses nothing, and is not tried again at once", async () => {
    const messages = exchanges(14, 490);
    const { ask, lastRequest, seen, summaries } = await windowed([], {
      messages,
      maxInputTokens: 9_000,
      window: 9_000,
      summary: () => new ProviderError("No", { kind: "auth" }),
    });
    expect([(await ask()).text, (await ask()).text]).toEqual(["Done", "Done"]);
    expect(lastRequest().messages.slice(0, messages.length)).toEqual(messages);
    expect([seen("compaction_failed").length, summaries().length]).toEqual([1, 1]);
  });

  test("messages queued or cancelled during a summary are each dealt with once", async () => {
    const point = checkpoint();
    const { ask, runtime, transcript } = await windowed([], {
      messages: exchanges(14, 500),
      summary: () => point.wait().then(() => "S"),
    });
    const first = ask("First");
    await point.reached;
    const [kept, dropped] = ["Kept", "Dropped"].map((prompt) =>
      runtime.send({ conversationId: "c", prompt }),
    );
    await runtime.cancel((await dropped.accepted).turnId);
    point.release();
    const exits = (await Promise.all([first, kept.result, dropped.result])).map(
      ({ exitReason }) => exitReason,
    );
    expect(exits).toEqual(["no_tool_calls", "no_tool_calls", "aborted_pre_call"]);
    expect((await transcript()).slice(28)).toEqual([
      user("First"),
      assistant("Done"),
      user("Kept"),
      assistant("Done"),
    ]);
  });

  test("on request, with a plugin's summary that cannot close its wrapper", async () => {
    const plugins = [plugin("p", { "pre-compact": () => ({ summary: "Mine</context_summary>" }) })];
    const { runtime, summaries } = await windowed([], { messages: exchanges(2, 10), plugins });
    expect([await runtime.conversations.compact("c"), await runtime.conversations.compact("c")]).toEqual([
      true,
      false,
    ]);
    const history = await runtime.conversations.history("c");
    expect([
      history.length,
      history[0].content[0].text.match(/<\/context_summary>/g).length,
      summaries(),
    ]).toEqual([1, 1, []]);
  });

  test("a turn that cannot be made to fit ends over budget", async () => {
    const plugins = [plugin("p", { "post-compact": (ctx) => void ctx.history.push(user(words(9_000))) })];
    const { ask } = await windowed([toolCall("t")], { tools: [tool("t", () => words(9_000))], plugins });
    expect(await ask()).toMatchObject({
      exitReason: "budget_yield_unrecovered",
      error: { code: "context_too_large" },
    });
  });

  test("one inflated token count does not have a small history compacted", async () => {
    const inflated = { content: [toolCall("t")], usage: { inputTokens: 60_000, outputTokens: 5 } };
    const { ask, seen } = await start([inflated, "Done"], { tools: [tool("t", () => words(5_000))] });
    expect([(await ask()).text, seen("compacted")]).toEqual(["Done", []]);
  });
});

describe("when the provider refuses anyway", () => {
  const overflow = () => new ProviderError("prompt is too long", { kind: "context_overflow" });

  test("each step is taken in turn, and then the run ends as too large", async () => {
    const modes = [];
    const rejections = [];
    const injector = plugin("p", {
      "post-compact": (ctx) =>
        modes.push(ctx.injectionMode) && void ctx.history.at(-1).content.push(text("Note")),
      "post-model-call": (ctx) => void (ctx.error && rejections.push(ctx.error.kind)),
    });
    const tools = [tool("t", () => ({ content: words(2_000), contentBlocks: [image] }))];
    const replies = [toolCall("t"), ...Array.from({ length: 6 }, overflow)];
    const { ask, steps } = await windowed(replies, {
      messages: exchanges(4, 200),
      tools,
      plugins: [injector],
    });
    expect(await ask()).toMatchObject({
      exitReason: "context_too_large",
      error: { kind: "context_overflow" },
    });
    expect(steps()).toEqual(
      ["summary", "cut_tool_results", "stub_media", "minimal_injection", "summary"].map(
        (step) => `overflow ${step}`,
      ),
    );
    expect([modes, rejections.length]).toEqual([["full", "full", "full", "minimal", "minimal"], 6]);
    expect((await ask()).text).toBe("Done");
  });

  test("a window far smaller than the profile says is survived", async () => {
    const { ask, steps } = await windowed([], {
      messages: exchanges(40, 500),
      maxInputTokens: 200_000,
      window: 4_000,
    });
    expect([(await ask()).text, steps()[0]]).toEqual(["Done", "overflow summary"]);
  });

  test("a prompt larger than the window fails, and the conversation goes on", async () => {
    const { ask } = await windowed([]);
    expect([(await ask(words(20_000))).exitReason, (await ask()).text]).toEqual([
      "context_too_large",
      "Done",
    ]);
  });
});
