import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { serve as listen } from "@hono/node-server";
import { build } from "esbuild";
import { Hono } from "hono";
import { expect, onTestFinished, test } from "vitest";
import { createServer, recorder } from "../index.js";
import { heldModel, runtimeFor } from "../server.fixture.js";
import { click, inChromium, inspect, see } from "./browser.fixture.js";

const MARKUP = '<img src=x onerror="document.title=1"><b id="injected">bold</b>';

const editor = {
  name: "editor",
  hooks: {
    "pre-model-call"(ctx) {
      ctx.systemPrompt = `Be brief.\n${ctx.messagesView.length > 1 ? MARKUP : "Be kind."}`;
      ctx.broadcast({ note: MARKUP });
    },
    "turn-end"() {
      throw new Error(`Out of ink ${MARKUP}`);
    },
  },
};

inChromium((visit) => {
  const withEditor = (options) => inspect({ plugins: [editor], systemPrompt: "Be brief.", ...options });

  test("one click shows who changed the prompt, and all text stays text", async () => {
    const { server, operator } = await withEditor();
    await operator.say("c", MARKUP);
    await operator.say("c", "again");
    const page = await visit(server.inspectorUrl);
    const step = page.getByRole("region", { name: "Step" });

    await click(page, "editor changed systemPrompt");
    expect(await step.locator("ins").textContent()).toBe(MARKUP);
    await click(page, "editor rolled back: threw");
    await see(step, `Out of ink ${MARKUP}`);
    await click(page, "editor broke the cache prefix");
    await see(step, "system_prompt");
    await click(page, "editor broadcast");
    await see(step, "injected");

    await page.getByRole("option", { name: "scripted" }).click();
    const [download] = await Promise.all([page.waitForEvent("download"), click(page, "Save the request")]);
    const request = JSON.parse(readFileSync(await download.path(), "utf8"));
    expect(request).toMatchObject({
      model: "scripted",
      systemPrompt: `Be brief.\n${MARKUP}`,
      messages: { length: 3 },
    });

    await see(page.getByRole("listbox", { name: "Messages" }), `You said ${MARKUP}`);
    await see(page, "no_tool_calls");
    expect(await page.locator("#injected, img").count()).toBe(0);
    expect(page.url()).not.toContain(server.token);
  });

  test("the keyboard alone signs in, sends, approves and walks the waterfall", async () => {
    const { server, runtime } = await withEditor();
    const page = await visit(server.url);
    const tabTo = async (role, name) => {
      const target = page.getByRole(role, { name, exact: true });
      await target.waitFor();
      const hasFocus = () => target.evaluate((element) => element === document.activeElement);
      for (let presses = 0; presses < 30 && !(await hasFocus()); presses++) await page.keyboard.press("Tab");
      expect(await hasFocus()).toBe(true);
    };
    await tabTo("textbox", "Enter the token that the server printed when it started.");
    await page.keyboard.type(`${server.token}\n`);
    await tabTo("textbox", "Message");
    await page.keyboard.type("use email\n");
    await see(page, "awaiting_approval");
    await tabTo("button", "Approve");
    await page.keyboard.press("Enter");
    await see(page, "no_tool_calls");
    expect(await runtime.approvals.list()).toEqual([]);

    await tabTo("listbox", "Steps");
    for (let presses = 0; presses < 4; presses++) await page.keyboard.press("ArrowDown");
    await see(page.getByRole("region", { name: "Step" }), "It leaves the building.");
    await tabTo("region", "Step");
  });

  test("a running turn shows live and can be stopped, and without keepDiffs the page says so", async () => {
    const { script, started } = heldModel();
    const { server, runtime } = await withEditor({ script, keepDiffs: false });
    await runtime.conversations.create({ id: "c" });
    const page = await visit(server.inspectorUrl);
    await see(page, "Live");
    const turn = runtime.send({ conversationId: "c", prompt: "hi" });
    await started;
    await see(page, "Wait.");
    await click(page, "editor broadcast");
    await see(page, "kept only under");
    await click(page, "Stop");
    expect((await turn.result).exitReason).toBe("aborted_via_error");
    await see(page, "Stopped while the model replied · aborted_via_error");
  });

  test("10,000 messages draw only what is in view, under any mount path, in the system's theme", async () => {
    const inspector = recorder();
    const runtime = await runtimeFor({ plugins: [inspector] });
    const messages = Array.from({ length: 10_000 }, (_, index) => ({
      role: index % 2 ? "assistant" : "user",
      content: [{ type: "text", text: `Message ${index}. ${"Some words. ".repeat(index % 40)}` }],
    }));
    await runtime.conversations.create({ id: "a/b", messages });
    const app = new Hono().route("/admin/agent", createServer({ runtime, inspector, token: "t" }));
    const server = listen({ fetch: app.fetch, port: 0, hostname: "127.0.0.1", overrideGlobalObjects: false });
    await once(server, "listening");
    onTestFinished(() => server.close().closeAllConnections());

    const url = `http://127.0.0.1:${server.address().port}/admin/agent/inspector/#token=t`;
    const page = await visit(url, { colorScheme: "dark" });
    const list = page.getByRole("listbox", { name: "Messages" });
    await see(list, "Message 9999.");
    await list.press("Home");
    await see(list, "Message 0.");
    await list.press("End");
    await see(list, "Message 9999.");
    expect(await list.getByRole("option").count()).toBeLessThan(50);

    const background = () => page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
    expect(await background()).toBe("rgb(20, 22, 27)");
    await page.getByLabel("Theme").selectOption("light");
    await expect.poll(background, { timeout: 30_000 }).toBe("rgb(255, 255, 255)");
  });
});

test("the page is found, with its policy, when the package is bundled into another", async () => {
  const folder = mkdtempSync(join(tmpdir(), "bundled-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const contents = `
    import { createServer, recorder } from "../index.js";
    const response = await createServer({ runtime: { send() {}, subscribe() {}, autoResume() {} }, inspector: recorder() }).request("/inspector");
    console.log(response.headers.get("Content-Security-Policy"), await response.text());`;
  const outfile = join(folder, "app.mjs");
  const stdin = { contents, resolveDir: import.meta.dirname };
  await build({ stdin, outfile, bundle: true, platform: "node", format: "esm", logLevel: "error" });
  const output = execFileSync(process.execPath, [outfile], { encoding: "utf8" });
  expect(output).toMatch(/^default-src 'none'; script-src 'sha256-[^;]+; .*<!doctype html>/);
});
