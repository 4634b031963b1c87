import { loadPlugin } from "@vellumai/loader";
import { checkPlugin, createHarness, scriptedProvider, toolCall } from "@vellumai/testing";
import { expect, it, onTestFinished } from "vitest";

const load = async () => (await loadPlugin(import.meta.dirname)).plugin;

it("routes short prompts, unless the caller chose a profile", async () => {
  const harness = await createHarness({
    plugins: [await load()],
    script: () => "From main.",
    profiles: { cheap: { provider: scriptedProvider(() => "From cheap.") } },
  });
  onTestFinished(harness.close);
  expect((await harness.send("Hi.")).text).toBe("From cheap.");
  expect((await harness.send("Think hard. ".repeat(50))).text).toBe("From main.");
  expect((await harness.send("Hi.", { modelProfile: "main" })).text).toBe("From main.");
});

it("keeps to its choice when the plugin is replaced during a turn", async () => {
  const cheap = { provider: scriptedProvider([toolCall("ask"), "From cheap."]) };
  const tools = [{ name: "ask", needsApproval: true, execute: () => "Done." }];
  const harness = await createHarness({ plugins: [await load()], profiles: { cheap }, tools });
  onTestFinished(harness.close);
  const { approvals } = await harness.send("Hi.");
  await harness.restart([await load()]);
  expect((await harness.resolve(approvals[0].id, { approve: true })).text).toBe("From cheap.");
});

it("conforms", async () => {
  expect((await checkPlugin(load)).checks.flatMap(({ problems }) => problems)).toEqual([]);
});
