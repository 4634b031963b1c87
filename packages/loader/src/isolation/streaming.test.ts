import { createRuntime } from "@vellumai/runtime";
import { expect, it, onTestFinished, vi } from "vitest";
import { loadPlugins } from "../index.js";
import { folder, plugin } from "../workspace.fixture.js";

it("shows the first words at once, joins those that follow, and does not wait at the end", async () => {
  const hook = "export default ({ text }) => ({ text: text.toUpperCase(), hold: 2 });";
  const { plugins } = await loadPlugins(folder(plugin("p", { "hooks/model-text.js": hook })));
  const shown = [];
  const pause = () => new Promise((done) => setTimeout(done, 20));
  const sendMessage = async (_, { onEvent }) => {
    for (const text of ["a", "b", "c", "d", "e", "f"]) {
      onEvent({ type: "text_delta", text });
      await (text === "c" ? vi.waitFor(() => expect(shown).toEqual(["A"]), 10_000) : pause());
    }
    return { content: [{ type: "text", text: "abcdef" }], model: "m", stopReason: "end_turn", usage: {} };
  };
  // No tick comes while the test runs.
  const limits = { textJoinMs: 600_000 };
  const profiles = { main: { provider: { name: "mock", model: "m", sendMessage } } };
  const runtime = await createRuntime({ profiles, plugins, limits });
  onTestFinished(() => runtime.close());
  for await (const event of runtime.send({ prompt: "Go." }))
    if (event.type === "text_delta") shown.push(event.text);
  expect(shown).toEqual(["A", "BCD", "EF"]);
});
