import { cpSync } from "node:fs";
import { expect, it } from "vitest";
import { call, modelServer } from "../model-server.fixture.js";
import { sandbox } from "./command.fixture.js";

const EXAMPLES = ["approval-policy", "model-router", "redactor", "response-cache"];

it("runs every example from a workspace, each in its own process", async () => {
  const { url, flags, requests } = await modelServer([
    call("refund", { amount: 5000 }),
    "Write to help@example.org today.",
    "Two.",
  ]);
  const cheap = { model: "openai-compatible/cheap", baseUrl: url };
  const { run, path } = sandbox({
    "workspace/config.json": { profiles: { cheap }, defaults: { memory: false } },
  });
  for (const name of EXAMPLES) {
    const source = new URL(`../../../../examples/${name}`, import.meta.url);
    cpSync(source, path(`workspace/plugins/${name}`), { recursive: true });
  }
  const ask = async (prompt) => (await run(["run", ...flags, prompt])).stdout.trim();

  expect(await ask("I am ann@example.com.")).toBe("Write to [redacted] today.");
  const { model, messages } = requests[1].body;
  expect(model).toBe("cheap");
  expect(JSON.stringify(messages)).toContain("I am [redacted].");
  expect(messages.filter(({ role }) => role === "tool").map(({ content }) => content)).toEqual([
    expect.stringContaining("at most 1000"),
  ]);

  expect([await ask("Name a prime."), await ask("Name a prime.")]).toEqual(["Two.", "Two."]);
  expect(requests).toHaveLength(3);
});
