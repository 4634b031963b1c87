import { expect, test } from "vitest";
import { assistant, cutOff, start, text, toolCall, user } from "../../runtime.fixture.js";

const file = (filename, words) => ({
  type: "file",
  source: { type: "base64", media_type: "text/plain", filename, data: btoa(words) },
});

async function compact(script, messages, options = {}) {
  const { runtime, provider } = await start(script, options);
  const filler = [assistant("Noted. ".repeat(200)), user("And?"), assistant("That is all.")];
  await runtime.conversations.create({ id: "c", messages: [...messages, ...filler] });
  const error = await runtime.conversations.compact("c").then(
    () => null,
    (thrown) => thrown,
  );
  return { error, history: JSON.stringify(await runtime.conversations.history("c")), ...provider };
}

test("a summary that is cut off is asked for again, with more room", async () => {
  const { history, requests } = await compact([cutOff(text("Half of")), "All of it."], [user("Hi")]);
  expect(history).toContain("All of it.");
  expect(history).not.toContain("Half of");
  expect(requests[1].settings.maxOutputTokens).toBeGreaterThan(requests[0].settings.maxOutputTokens);
});

test("if it is cut off again, the history stays as it was", async () => {
  const { error, history } = await compact(() => cutOff(text("Half of")), [user("My name is Ann.")]);
  expect(error.message).toContain("cut the summary off");
  expect(history).toContain("My name is Ann.");
});

test("the summariser is given every attachment once, and in pieces that fit", async () => {
  const files = [1, 2, 3, 4, 5].map((number) => file(`${number}.txt`, "word ".repeat(number * 800)));
  const call = toolCall("read");
  const messages = [
    user("Read these.", ...files.slice(0, 4)),
    assistant({ ...call, id: "a" }),
    user({ type: "tool_result", tool_use_id: "a", content: "Here.", contentBlocks: [files[4]] }),
  ];
  const { requests } = await compact(() => "Short.", messages, { maxInputTokens: 8_000 });
  const sent = requests.map(({ messages }) => messages[0].content.filter(({ type }) => type === "file"));
  expect(sent.flat()).toEqual(files);
  for (const piece of sent)
    expect(piece.reduce((sum, { source }) => sum + atob(source.data).length / 4, 0)).toBeLessThan(6_000);
});

test("a long result is read to its end", async () => {
  const result = { type: "tool_result", tool_use_id: "a", content: `${"word ".repeat(40_000)}The end.` };
  const { requests } = await compact(
    () => "Short.",
    [user("Hi"), assistant({ ...toolCall("read"), id: "a" }), user(result)],
  );
  expect(JSON.stringify(requests)).toContain("The end.");
});
