import { describe, expect, test } from "vitest";
import { checkpoint, plugin, start, text, tool, toolCall } from "../runtime.fixture.js";

describe("cancelling", () => {
  async function cancelAt(point, script, options) {
    const exits = [];
    const plugins = [
      ...(options.plugins ?? []),
      plugin("exits", { stop: (ctx) => void exits.push(ctx.exitReason) }),
    ];
    const session = await start([...script, "Next"], { ...options, plugins });
    const controller = new AbortController();
    const result = session.ask("Hi", { signal: controller.signal });
    await point.reached;
    controller.abort();
    const { exitReason, error } = await result;
    const transcript = await session.transcript();
    expect([exits, error]).toEqual([[exitReason], undefined]);
    expect((await session.ask()).text).toBe("Next");
    return { exitReason, last: transcript.at(-1).content };
  }

  test("before the turn begins calls no model", async () => {
    const { ask, provider, seen } = await start([]);
    expect((await ask("Hi", { signal: AbortSignal.abort() })).exitReason).toBe("aborted_pre_call");
    expect([provider.requests.length, seen("turn_started").length]).toEqual([0, 1]);
  });

  test("while a call's arguments stream keeps the text, and neither call nor result", async () => {
    const point = checkpoint();
    const streaming = (_, { onEvent }) => {
      onEvent({ type: "text_delta", text: "Let me" });
      return point.wait().then(() => toolCall("t"));
    };
    expect(await cancelAt(point, [streaming], {})).toEqual({
      exitReason: "aborted_via_error",
      last: [text("Let me")],
    });
  });

  test("at a gate runs no tool", async () => {
    const point = checkpoint();
    const options = { tools: [tool("t")], plugins: [plugin("gate", { "pre-tool-use": point.wait })] };
    expect(await cancelAt(point, [toolCall("t")], options)).toMatchObject({
      exitReason: "aborted_post_response",
      last: [{ content: "Not run: the turn was cancelled." }],
    });
  });

  test("during tools keeps finished results, vetted, and closes the rest", async () => {
    const point = checkpoint();
    const tools = [tool("slow", point.wait), tool("quick"), tool("later", undefined, { exclusive: true })];
    const vet = (ctx) => void (ctx.toolResponse.content += ctx.signal.aborted ? "" : " (vetted)");
    const options = { tools, plugins: [plugin("p", { "post-tool-use": vet })] };
    const { exitReason, last } = await cancelAt(point, [tools.map(({ name }) => toolCall(name))], options);
    expect([exitReason, ...last.map(({ content }) => content)]).toEqual([
      "aborted_during_tools",
      expect.stringContaining("may have run"),
      "quick done (vetted)",
      expect.stringMatching(/^Not run/),
    ]);
  });

  test("while a result is being vetted withholds it", async () => {
    const point = checkpoint();
    const options = { tools: [tool("t")], plugins: [plugin("p", { "post-tool-use": point.wait })] };
    expect((await cancelAt(point, [toolCall("t")], options)).last).toMatchObject([
      { content: expect.stringContaining("withheld") },
    ]);
  });
});
