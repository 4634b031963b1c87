import { scriptedProvider, toolCall } from "@vellumai/testing";
import { expect, onTestFinished, test } from "vitest";
import { createAgent } from "./index.js";

const tool = (name, execute, more = {}) => ({ name, defaultRiskLevel: "low", execute, ...more });

async function start(script, options = {}) {
  const model = scriptedProvider(script);
  const agent = await createAgent({ model, ...options });
  onTestFinished(() => agent.close());
  const ask = (prompt = "Go.", more = {}) => agent.send({ conversationId: "c", prompt, ...more }).result;
  return { agent, ask, model, sent: () => JSON.stringify(model.requests.at(-1).messages) };
}

test("a misspelt tool's error names the nearest one, though the gate saw the call first", async () => {
  const { ask, sent } = await start([toolCall("get_stok"), "Done."], {
    tools: [tool("get_stock", () => "7")],
  });
  await ask();
  expect(sent()).toContain('The nearest is \\"get_stock\\"');
});

test("a redactor sees a secret whole, though truncation cuts where it lay", async () => {
  const log = `${"line\n".repeat(47_800)}BEGIN\n${"SECRET\n".repeat(400)}END\n${"line\n".repeat(9_000)}`;
  const hide = ({ toolResponse }) => {
    toolResponse.content = toolResponse.content.replace(/BEGIN.*END/s, "[key]");
  };
  const { ask, sent } = await start([toolCall("log"), "Done."], {
    tools: [tool("log", () => log)],
    plugins: [{ name: "redactor", critical: true, hooks: { "post-tool-use": hide } }],
  });
  await ask();
  expect([sent().includes("SECRET"), sent().includes("[key]")]).toEqual([false, true]);
  expect(sent().length).toBeLessThan(JSON.stringify(log).length - 10_000);
});

test("a prompt that poses as a quote is refused, and not silently kept from the model", async () => {
  const { ask } = await start([]);
  await expect(ask([{ type: "text", text: "Hello", quoteOf: { id: 1 } }])).rejects.toMatchObject({
    code: "invalid_input",
    message: expect.stringContaining("quoteOf"),
  });
});
