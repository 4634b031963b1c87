import { ProviderError } from "@vellumai/runtime";
import { scriptedProvider, toolCall } from "@vellumai/testing";
import { expect, test } from "vitest";
import { click, eventually, inChromium, inspect, see, total } from "./browser.fixture.js";

const step = (page) => page.getByRole("region", { name: "Step" });

/** Whether the element is what a click on its middle would hit. */
const isInView = (locator) =>
  locator.evaluate((element) => {
    const { left, top, width, height } = element.getClientRects()[0];
    return element.contains(document.elementFromPoint(left + width / 2, top + height / 2));
  });

const redactor = {
  name: "a-redactor-with-quite-a-long-name",
  hooks: {
    "user-input"(ctx) {
      for (const block of ctx.content) block.text = block.text.replace("hunter2", "[redacted]");
    },
  },
};

inChromium((visit) => {
  test.each(["word ", "x"])(
    "a change at the end of a 22,000-character line of %j is marked",
    async (unit) => {
      const { server, operator } = await inspect({ plugins: [redactor], script: ["Noted."] });
      await operator.say("c", `${unit.repeat(22_000 / unit.length)} hunter2`);
      const page = await visit(server.inspectorUrl);
      await click(page, "changed content");
      await eventually(() => step(page).locator("mark").allTextContents()).toEqual(["hunter2", "[redacted]"]);
      expect(await isInView(step(page).locator("del mark"))).toBe(true);
      expect((await step(page).textContent()).length).toBeLessThan(2000);
    },
  );

  test("what a hook threw is shown with its causes and their places, even a plain object", async () => {
    function readList() {
      throw new Error("No such file.", { cause: { code: "ENOENT" } });
    }
    const hooks = {
      "turn-begin": () => Promise.reject({ status: 503 }),
      stop() {
        try {
          readList();
        } catch (cause) {
          throw new Error("The word list is missing.", { cause });
        }
      },
    };
    const { server, operator } = await inspect({ plugins: [{ name: "words", hooks }] });
    await operator.say("c", "One");
    const page = await visit(server.inspectorUrl);
    await click(page, "words rolled back");
    await see(step(page), '{"status":503}');
    await click(page, "words rolled back");
    await see(
      step(page),
      /is missing.\s+at .*turn-pane.test.ts:\d+.*\s+Caused by: No such file.\s+at readList .*\s+Caused by: {"code":"ENOENT"}/,
    );
  });

  test("at 1280 by 800, a long replay leaves the waterfall usable, gives way to a step and can be closed", async () => {
    const text = Array.from({ length: 200 }, (_, index) => `+ Line ${index}`).join("\n");
    const { server, operator } = await inspect({ plugins: [redactor] }, { replay: async () => ({ text }) });
    await operator.say("c", "It is hunter2");
    const page = await visit(server.inspectorUrl, { viewport: { width: 1280, height: 800 } });
    const [report, steps] = [
      page.getByRole("region", { name: "Replay" }),
      page.getByRole("listbox", { name: "Steps" }),
    ];
    await click(page, "changed content");
    await click(page, "Replay");
    await report.getByText("Line 199").scrollIntoViewIfNeeded();
    expect((await steps.boundingBox()).height).toBeGreaterThan(200);
    expect(await isInView(report.getByRole("button", { name: "Close" }))).toBe(true);
    await click(report, "Close");
    await eventually(() => page.locator(".detail").count()).toBe(0);
    await click(page, "Replay");
    await see(report, "Line 0");
    await steps.getByRole("option").first().click();
    await see(step(page), "[redacted]");
    expect(await report.count()).toBe(0);
  });

  test("usage that was not reported is unknown, failed attempts are counted, and a cost is shown", async () => {
    const overloaded = new ProviderError("Overloaded", { kind: "unavailable" });
    const reply = (inputTokens, outputTokens) => ({
      content: [{ type: "text", text: "Hi." }],
      usage: { inputTokens, outputTokens },
    });
    const provider = scriptedProvider([reply(0, 0), overloaded, overloaded, overloaded, reply(1000, 100)]);
    const profiles = { main: { provider, price: { input: 3, output: 15 } } };
    const { server, operator } = await inspect({ profiles, limits: { retryDelayMs: 1 } });
    await operator.say("c", "One");
    const page = await visit(server.inspectorUrl);
    for (const name of ["Tokens in", "Cost"]) await eventually(() => total(page, name)).toMatch(/^unknown/);
    await operator.say("c", "Two");
    await eventually(() => total(page, "Model calls")).toBe("3 (3 failed)");
    await see(page, "Failed · error");
    await operator.say("c", "Three");
    await eventually(() => total(page, "Cost")).toBe("$0.00450");
  });

  test("at 390 px every control can be reached, no badge is clipped, and a finding scrolls into view", async () => {
    const noise = Array.from({ length: 30 }, (_, index) => ({
      name: `quiet-${index}`,
      hooks: { "user-input"() {} },
    }));
    const { server, operator } = await inspect({
      plugins: [...noise, redactor],
      script: [toolCall("email")],
    });
    await operator.say("c", "It is hunter2");
    const page = await visit(server.inspectorUrl, { viewport: { width: 390, height: 800 } });
    await see(page, "Approve");
    await click(page, "changed content");
    await eventually(() => isInView(step(page).locator("del mark"))).toBe(true);
    await eventually(() =>
      isInView(page.getByRole("listbox", { name: "Steps" }).getByRole("option", { selected: true })),
    ).toBe(true);

    for (const control of await page.locator("button, input, textarea, select").all()) {
      await control.evaluate((element) => element.scrollIntoView({ block: "center" }));
      expect(await isInView(control), await control.evaluate((element) => element.outerHTML)).toBe(true);
    }
    const clipped = await page
      .locator("html, .badge")
      .evaluateAll((all) =>
        all
          .filter(
            (each) => each.scrollWidth > each.clientWidth + 1 || each.getBoundingClientRect().right > 390,
          )
          .map((each) => each.className),
      );
    expect(clipped).toEqual([]);
  });

  test("a tool's result, a subagent and a compaction each open from the turn", async () => {
    const script = [toolCall("delegate"), "The child's answer.", "Done.", "A summary.", "Again."];
    const { server, operator, runtime } = await inspect({ script });
    await operator.say("c", `Delegate this. ${"Some words. ".repeat(500)}`);
    const page = await visit(server.inspectorUrl);
    await page.getByRole("listbox", { name: "Steps" }).getByRole("option", { name: "delegate tool" }).click();
    await see(step(page), "The child's answer.");
    await click(page, "subagent started");
    await click(page, "Open its conversation");
    await see(page, "This conversation is a subagent's");
    await click(page, "Open parent");

    await runtime.conversations.compact("c");
    await operator.say("c", "More.");
    await click(page, "compaction broke the cache prefix");
    await see(step(page), "cached tokens cannot be read");
  });

  test("an error that escapes a plugin after its turn is shown on that turn", async () => {
    const { server, operator, runtime } = await inspect();
    const { turnId } = await operator.say("c", "One");
    const page = await visit(server.inspectorUrl);
    await see(page, "no_tool_calls");
    await see(page, "Live");
    const [{ runId }] = await runtime.conversations.events("c");
    const fault = {
      plugin: "careless",
      hook: "turn-end",
      cause: "unhandled_rejection",
      message: "No such file.",
    };
    runtime.receive({ type: "plugin_fault", conversationId: "c", turnId, runId, ...fault });
    await see(page, "careless, turn-end left a rejected promise unhandled. No such file.");
    await page.reload();
    await see(page, "Plugin fault: careless");
  });

  test("a streaming redactor is one step, and a stand-in reply and a refusal are named", async () => {
    const hooks = {
      "model-text": (ctx) => ({ text: ctx.text.replace("hunter2", "[redacted]") }),
      "pre-model-call"({ messagesView: { length } }) {
        if (length === 3) return { reply: [{ type: "text", text: "Cached." }] };
        return length > 3 ? { refusal: "That is enough." } : undefined;
      },
    };
    const { server, operator } = await inspect({
      plugins: [{ name: "guard", hooks }],
      script: ["It is hunter2 I think."],
    });
    await operator.say("c", "One");
    const page = await visit(server.inspectorUrl);
    await click(page, /^guard changed text$/);
    await see(step(page), /It ran \d+ times as the text streamed/);
    await see(step(page).locator("ins"), "[redacted]");
    await operator.say("c", "Two");
    await click(page, "guard replied for the model");
    await operator.say("c", "Three");
    await page.reload();
    await click(page, "guard refused");
    await see(page.locator(".message.refusal"), "That is enough.");
  });
});
