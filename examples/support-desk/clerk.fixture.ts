import { scriptedProvider, toolCall } from "@vellumai/testing";

const CALLS = [
  [/^Can I/, (question) => toolCall("ask_handbook", { question })],
  [/^Refund/, (said) => toolCall("refund", { orderId: said.split(" ")[1], cents: 4900 })],
  [/^Come/, () => toolCall("ask_for_address")],
  [/^Collect/, (said) => toolCall("book_pickup", { isExpress: said.includes("today") })],
  [/./, () => toolCall("my_orders")],
];

/** Picks a tool from the last thing said, and repeats what a tool answers. */
export function clerk({ systemPrompt, messages }) {
  const { content } = messages.at(-1);
  const result = content.findLast((block) => block.type === "tool_result");
  const said = content.filter((block) => block.type === "text" && !block.text.startsWith("<")).at(-1)?.text;
  const reply = (block) => ({ content: [block], usage: { inputTokens: 100, outputTokens: 10 } });
  if (result) return reply({ type: "text", text: result.content });
  if (systemPrompt.startsWith("Answer from"))
    return reply(toolCall("mcp__handbook__look_up", { topic: "returns" }));
  return reply(CALLS.find(([pattern]) => pattern.test(said))[1](said));
}

/** Each of the clerk's calls costs a cent. */
export function priced(script) {
  const provider = scriptedProvider(script);
  return { provider, profiles: { main: { provider, price: { input: 0, output: 1000 } } } };
}
