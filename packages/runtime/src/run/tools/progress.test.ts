import { describe, expect, test } from "vitest";
import { checkpoint, never, plugin, start, tool, toolCall } from "../../runtime.fixture.js";

const SECRET = "hunter2";
const hide = (text) => text.replaceAll(SECRET, "***");
const redactor = (hooks = {}) =>
  plugin(
    "redactor",
    {
      "tool-output": ({ text }) => ({ text: hide(text), hold: SECRET.length - 1 }),
      "post-tool-use": ({ toolResponse }) => void (toolResponse.content = hide(toolResponse.content)),
      ...hooks,
    },
    { critical: true },
  );

async function shown(execute, plugins, more = {}) {
  const { ask, seen, events } = await start([toolCall("t"), "Done."], {
    tools: [tool("t", execute, more)],
    plugins,
  });
  const result = await ask();
  return { result, events, chunks: seen("tool_output").map(({ text }) => text) };
}

describe("a tool's progress", () => {
  test("never shows a secret or half a character, however it is split", async () => {
    let seed = 7;
    const random = (below) => {
      seed = (seed * 48_271) % 2_147_483_647;
      return seed % below;
    };
    const shouter = plugin("shouter", {
      "tool-output": async ({ text }) => ({ text: text.toUpperCase(), hold: random(4) }),
    });
    for (let round = 0; round < 60; round++) {
      const whole = Array.from({ length: 12 }, () => [SECRET, "hunt", "😀", " "][random(4)]).join("");
      async function execute(_, { onOutput }) {
        for (let at = 0; at < whole.length; ) {
          const next = at + 1 + random(6);
          onOutput(whole.slice(at, next));
          at = next;
          if (random(2)) await new Promise((resolve) => setImmediate(resolve));
        }
        return whole;
      }
      const { chunks, events } = await shown(execute, [redactor(), shouter]);
      expect(chunks.join("")).toBe(hide(whole).toUpperCase());
      expect(chunks.every((chunk) => chunk.isWellFormed())).toBe(true);
      const types = events.map(({ type }) => type);
      expect(types.lastIndexOf("tool_output")).toBeLessThan(types.indexOf("tool_result"));
    }
  });

  test.each([
    ["throws", () => Promise.reject(new Error("Cut"))],
    ["times out", never],
  ])("keeps what was held back to itself if the tool %s", async (_, end) => {
    const execute = (_, { onOutput }) => {
      onOutput("The key is hunter");
      return end();
    };
    expect((await shown(execute, [redactor()], { timeoutMs: 5 })).chunks).toEqual(["The key is "]);
  });

  test("goes nowhere, and ends the run, if a critical plugin fails to vet it", async () => {
    const broken = redactor({ "tool-output": () => JSON.parse("{") });
    const { result, events } = await shown((_, { onOutput }) => onOutput(SECRET) ?? SECRET, [broken]);
    expect(result).toMatchObject({ exitReason: "aborted_by_hook", error: { plugin: "redactor" } });
    expect(JSON.stringify(events)).not.toContain(SECRET);
  });

  test("is withheld if a critical plugin vets results but not progress", async () => {
    const plugins = [redactor({ "tool-output": undefined })];
    expect((await shown((_, { onOutput }) => onOutput(SECRET), plugins)).chunks).toEqual([]);
  });

  test("costs nothing of a finished result when the turn is cancelled while it is vetted", async () => {
    const point = checkpoint();
    const tools = [tool("t", (_, { onOutput }) => onOutput("Working") ?? "Finished")];
    const { runtime, seen } = await start([toolCall("t")], {
      tools,
      plugins: [redactor({ "tool-output": point.wait })],
    });
    const controller = new AbortController();
    const turn = runtime.send({ prompt: "Go", signal: controller.signal });
    await point.reached;
    await new Promise((resolve) => setImmediate(resolve));
    controller.abort();
    await turn.result;
    expect([seen("tool_result")[0].result.content, seen("tool_output")]).toEqual(["Finished", []]);
  });

  test("is what its subagent says and calls, vetted in the same way", async () => {
    const tools = [tool("delegate", (_, { spawn }) => spawn({ prompt: "Look" })), tool("read")];
    const script = [toolCall("delegate", {}, "outer"), toolCall("read"), `It is ${SECRET}.`, "Done."];
    const { ask, seen } = await start(script, { tools, plugins: [redactor()] });
    await ask();
    const own = seen("tool_output").filter(
      ({ conversationId, toolUseId }) => conversationId === "c" && toolUseId === "outer",
    );
    expect(own.map(({ text }) => text).join("")).toBe("\n[read]\nIt is ***.");
  });
});
