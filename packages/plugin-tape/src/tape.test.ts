import { appendFileSync, chmodSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createHarness, runTurn, toolCall } from "@vellumai/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { tempFolder } from "../../store-sql/src/databases.fixture.js";
import tape, { readTape, writeTape } from "./index.js";

const tapeFile = () => join(tempFolder(), "tapes", "a.tape");
const hide = (text) => text.replace(/SECRET-\w+/g, "[hidden]");

test("holds the prompt, the reply and the result as they were before any hook, for its owner alone", async () => {
  const file = tapeFile();
  const redactor = {
    name: "redactor",
    order: "first",
    hooks: {
      "user-input": ({ content }) => ({ content: [{ type: "text", text: hide(content[0].text) }] }),
      "model-text": ({ text, isFinal }) => ({ text: isFinal ? hide(text) : text, hold: text.length }),
      "post-tool-use": ({ toolResponse }) => void (toolResponse.content = hide(toolResponse.content)),
    },
  };
  const { history } = await runTurn({
    prompt: "SECRET-prompt",
    script: [toolCall("look"), "SECRET-reply"],
    tools: [{ name: "look", execute: () => "SECRET-result" }],
    plugins: [redactor, tape({ file })],
  });

  expect(JSON.stringify(history)).not.toContain("SECRET");
  const entries = await readTape(file);
  const last = (type) => entries.findLast((entry) => entry.type === type);
  expect([
    last("send").content[0].text,
    last("tool").output.result.content,
    last("model").reply.content[0].text,
  ]).toEqual(["SECRET-prompt", "SECRET-result", "SECRET-reply"]);
  expect(statSync(file).mode & 0o777).toBe(0o600);
});

test("grows with what is new, and not with the history", async () => {
  const file = tapeFile();
  const harness = await createHarness({ plugins: [tape({ file })] });
  const sizes = [];
  for (let turn = 0; turn < 40; turn++) {
    await harness.send(`Message ${turn}. ${"word ".repeat(100)}`);
    sizes.push(statSync(file).size);
  }
  await harness.close();
  expect(sizes[39] - sizes[38]).toBeLessThan(1.1 * (sizes[3] - sizes[2]));
  const requests = (await readTape(file)).flatMap((entry) => entry.request ?? []);
  expect(requests.map(({ messages }) => messages)).toEqual(
    harness.provider.requests.map(({ messages }) => messages),
  );
});

test("gives back any sequence of requests as it was written", async () => {
  const file = join(tempFolder(), "a.tape");
  const small = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, 1, "", "a", "aa", "ab", "ba", "😀", "😁"),
      fc.array(tie("value"), { maxLength: 4 }),
      fc.dictionary(fc.constantFrom("a", "b", "__proto__"), tie("value")),
    ),
  })).value;
  const property = fc.asyncProperty(fc.array(small, { maxLength: 6 }), async (requests) => {
    const place = { conversationId: "c", turnId: "t", thread: "" };
    const entries = JSON.parse(
      JSON.stringify(requests.map((request) => ({ type: "model", ...place, request }))),
    );
    await writeTape(file, entries);
    expect(await readTape(file)).toEqual(entries);
  });
  await fc.assert(property, { seed: 7, numRuns: 300 });
});

test("goes on with a tape, even one that a crash cut short or that git gave CRLF", async () => {
  const file = tapeFile();
  await runTurn({ prompt: "One", plugins: [tape({ file })] });
  writeFileSync(file, `\ufeff${readFileSync(file, "utf8").replaceAll("\n", "\r\n")}`);
  appendFileSync(file, '{"type":"send","at":17');
  chmodSync(file, 0o644);
  await runTurn({ prompt: "Two", plugins: [tape({ file })] });
  expect(
    (await readTape(file)).filter(({ type }) => type === "send").map(({ content }) => content[0].text),
  ).toEqual(["One", "Two"]);
  expect(statSync(file).mode & 0o777).toBe(0o600);
});

test.each([
  ["my notes\n", /is not a tape/],
  ['{"format":"vellum-tape","version":2}\n', /version 2/],
])("neither adds to nor reads %j", async (text, cause) => {
  const file = join(tempFolder(), "a.tape");
  writeFileSync(file, text);
  expect(() => tape({ file })).toThrow(cause);
  await expect(readTape(file)).rejects.toThrow(cause);
  expect(readFileSync(file, "utf8")).toBe(text);
});
