import { createRuntime } from "@vellumai/runtime";
import { expect, it, onTestFinished, vi } from "vitest";
import { loadPlugins } from "../index.js";
import { folder, plugin } from "../workspace.fixture.js";

it("shows text that comes after a pause at once, so that no wait is added to a provider's own", async () => {
  const hook = "export default ({ text }) => ({ text: text.toUpperCase() });";
  const { plugins } = await loadPlugins(folder(plugin("p", { "hooks/model-text.js": hook })));
  const shown = [];
  const sendMessage = async (_, { onEvent }) => {
    vi.useFakeTimers({ toFake: ["performance"] });
    onTestFinished(() => void vi.useRealTimers());
    for (const [index, text] of ["a", "b", "c"].entries()) {
      vi.advanceTimersByTime(300_000);
      onEvent({ type: "text_delta", text });
      while (shown.length === index) await new Promise(setImmediate);
    }
    return { content: [{ type: "text", text: "abc" }], model: "m", stopReason: "end_turn", usage: {} };
  };
  const profiles = { main: { provider: { name: "mock", model: "m", sendMessage } } };
  const runtime = await createRuntime({ profiles, plugins, limits: { textJoinMs: 600_000 } });
  onTestFinished(() => runtime.close());
  for await (const event of runtime.send({ prompt: "Go." }))
    if (event.type === "text_delta") shown.push(event.text);
  expect(shown).toEqual(["A", "B", "C"]);
});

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
