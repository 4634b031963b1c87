import { expect, test } from "vitest";
import { ProviderError } from "../index.js";
import { cutOff, plugin, start, text, tool, toolCall } from "../runtime.fixture.js";

const SECRET = "sk-0123456789abcdef";
const redact = (words) => words.replace(/sk-\w{16}/g, "[key]");
const holds = {
  "the last word": ({ text, isFinal }) => {
    const hold = isFinal ? 0 : /\S*$/.exec(text)[0].length;
    return { text: redact(text.slice(0, text.length - hold)) + text.slice(text.length - hold), hold };
  },
  everything: ({ text }) => ({ text: redact(text), hold: text.length }),
};
const continuing = plugin("continuing", {
  "post-model-call"(ctx) {
    if (ctx.stopReason !== "max_tokens") return;
    if (ctx.content.length > 0) ctx.messages.push({ role: "assistant", content: ctx.content });
    ctx.decision = "continue";
  },
});
const redactor = (critical = false, hook = holds["the last word"]) =>
  plugin("redactor", { "model-text": hook }, { critical });
const saidIn = ({ messages }) =>
  messages
    .flatMap(({ role, content }) => (role === "assistant" ? content.map(({ text }) => text) : []))
    .join("");

test.each([
  ["the last word", false],
  ["the last word", true],
  ["everything", false],
])(
  "wherever the limit falls, a plugin that holds %s (critical: %s) sees a secret whole",
  async (how, critical) => {
    const whole = `Use ${SECRET} now`;
    const script = [];
    const { ask, seen, provider, runtime } = await start(() => script.shift(), {
      plugins: [redactor(critical, holds[how]), continuing],
    });
    for (let at = 1; at < whole.length - 2; at++) {
      const conversationId = `c${at}`;
      script.push(
        cutOff(text(whole.slice(0, at))),
        cutOff(text(whole.slice(at, at + 2))),
        whole.slice(at + 2),
      );
      expect((await ask("Go", { conversationId })).text).toBe("Use [key] now");
      const shown = seen("text_delta").filter((event) => event.conversationId === conversationId);
      expect(shown.map(({ text }) => text).join("")).toBe("Use [key] now");
      expect(redact(saidIn(provider.requests.at(-2)))).toBe(redact(whole.slice(0, at)));
      expect(JSON.stringify(await runtime.conversations.history(conversationId))).not.toContain("sk-");
    }
  },
);

test("held text outlasts a retry, and a continuation that only calls a tool", async () => {
  const overloaded = new ProviderError("Overloaded", { kind: "unavailable" });
  const { ask, seen } = await start([cutOff(text("Let me look")), overloaded, toolCall("look"), "Done."], {
    plugins: [redactor(), continuing],
    tools: [tool("look")],
  });
  await ask();
  expect(
    seen("text_delta")
      .map(({ text }) => text)
      .join(""),
  ).toBe("Let me lookDone.");
});

test.each([
  ["is let go", [redactor()], "Once upon"],
  ["by a critical plugin is dropped", [redactor(true)], "Once "],
  ["by a critical plugin is let go if it is all", [redactor(true, holds.everything)], "Once upon"],
  [
    "does not join a reply that was replaced",
    [redactor(), plugin("p", { "post-model-call": () => ({ content: [text("No.")] }) })],
    "No.",
  ],
])("if nothing continues the reply, text that is held %s", async (_, plugins, expected) => {
  const { ask } = await start([cutOff(text("Once upon"))], { plugins });
  expect(await ask()).toMatchObject({ exitReason: "max_tokens_reached", text: expected });
});
