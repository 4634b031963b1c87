import { memoryStore } from "@vellumai/runtime";
import { scriptedProvider, toolCall } from "@vellumai/testing";
import { describe, expect, test } from "vitest";
import { describeWith, tempSchema } from "../../../store-sql/src/databases.fixture.js";
import { postgresStore } from "../../../store-sql/src/index.js";
import { latch, runtimeFor, slowly } from "../server.fixture.js";
import { click, eventually, inChromium, inspect, PIXEL, see, total } from "./browser.fixture.js";

const messages = (page) => page.getByRole("listbox", { name: "Messages" });
const list = (page) => page.getByRole("listbox", { name: "Conversations" });
const priced = (script) => ({
  main: { provider: scriptedProvider(script), price: { input: 3, output: 15 } },
});

/** `connect` gives a function that opens the same data each time, as another process would. */
function pageTests(visit, connect) {
  test("search covers what was said, word by word, and the list goes on past 600", async () => {
    const store = (await connect())();
    const { server, runtime } = await inspect({ store });
    const metadata = { workingDir: "/home/ada/kettle" };
    for (const prompt of ["Hello", "My kettle leaks"])
      await runtime.send({ conversationId: "a", prompt, metadata }).result;
    await Promise.all(
      Array.from({ length: 610 }, (_, index) => runtime.conversations.create({ id: `c${index}`, metadata })),
    );
    const page = await visit(server.inspectorUrl);
    const listed = () => list(page).getByRole("option").first().getAttribute("aria-setsize");
    for (const size of ["600", "611"]) {
      await click(page, "Older");
      await eventually(listed).toBe(size);
    }
    expect(await page.getByRole("button", { name: "Older" }).count()).toBe(0);
    await page.getByLabel("Search conversations").fill("kettle hello");
    await eventually(listed).toBe("1");
    await see(list(page), "Hello");
  });

  test("a running tool, its image, a subagent's calls, a compaction and a stopped reply are shown", async () => {
    const released = latch();
    const photograph = async (_, { onOutput }) => {
      for (const line of ["Focusing.\n", "Exposing."]) onOutput(line);
      await released.opened;
      return { content: "Taken.", contentBlocks: [PIXEL] };
    };
    const tools = [
      { name: "photograph", execute: photograph },
      { name: "delegate", execute: (_, ctx) => ctx.spawn({ prompt: "Look." }) },
    ];
    const script = [
      toolCall("photograph"),
      toolCall("delegate"),
      "Seen.",
      "Done.",
      "A summary.",
      slowly("Half of", latch().opened, ""),
    ];
    const { server, runtime } = await inspect({
      store: (await connect())(),
      tools,
      profiles: priced(script),
    });
    await runtime.conversations.create({ id: "c" });
    const page = await visit(server.inspectorUrl, { viewport: { width: 1400, height: 1600 } });
    await see(page, "Live");
    const first = runtime.send({ conversationId: "c", prompt: `Take one. ${"Some words. ".repeat(100)}` });
    await see(page.locator(".message.progress"), /Focusing.\s+Exposing./);
    released.open();
    await first.result;
    await eventually(() => total(page, "Model calls")).toBe("4 (1 by subagents)");
    expect(await page.locator(".message.progress").count()).toBe(0);

    await runtime.conversations.compact("c");
    runtime.send({ conversationId: "c", prompt: "More." });
    await see(page, "Half of");
    await click(page, "Stop");
    for (const show of [() => {}, () => page.reload()]) {
      await show();
      await see(messages(page), "Stopped while the model replied.");
      expect((await page.locator(".message > header > strong").allTextContents()).slice(-5)).toEqual([
        "Assistant",
        "Compacted",
        "User",
        "Assistant",
        "Ended early",
      ]);
      await eventually(() => page.locator(".message.tool img").evaluate((each) => each.naturalWidth)).toBe(1);
    }
  });

  test("of a turn that another process holds, the page says what it does not know", async () => {
    const open = await connect();
    const [started, released] = [latch(), latch()];
    const script = [
      () =>
        Promise.resolve(started.open())
          .then(() => released.opened)
          .then(() => "Done."),
    ];
    const other = await runtimeFor({ store: open(), profiles: priced(script) });
    const turn = other.send({ conversationId: "c", prompt: "Hi" });
    await started.opened;
    const replay = async () => ({ text: "" });
    const { server } = await inspect({ store: open() }, { replay, limits: { pollMs: 50 } });
    const page = await visit(server.inspectorUrl);
    await see(page.getByRole("status"), "Not running here");
    await see(list(page), "not running here");
    for (const name of ["Time", "Model calls", "Cost"])
      await eventually(() => total(page, name)).toBe("unknown");

    released.open();
    await turn.result;
    await see(page.getByRole("status"), "Live");
    await see(page, "This turn cannot be replayed");
    // The turn's events may come after its trace.
    await eventually(() => total(page, "Cost")).toMatch(/^\$0\.0+[1-9]/);
    expect(await total(page, "Time")).toBe("unknown");
  });
}

inChromium((visit) => {
  describe("in memory", () =>
    pageTests(visit, async () => {
      const store = memoryStore();
      return () => store;
    }));
  describeWith("TEST_DATABASE_URL", "on Postgres", () =>
    pageTests(visit, async () => {
      const url = await tempSchema();
      return () => postgresStore(url);
    }),
  );
});
