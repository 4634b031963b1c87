import { fork } from "node:child_process";
import { on, once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { click, eventually, inChromium, see } from "../../packages/server/src/inspector/browser.fixture.js";

const here = (name) => join(import.meta.dirname, name);

beforeAll(async () => {
  const shared = { bundle: true, format: "esm", logLevel: "error" };
  await build({ ...shared, entryPoints: [here("page/app.tsx")], outdir: here("public/dist"), minify: true });
  const server = { entryPoints: [here("server.fixture.ts")], outfile: here("dist/server.js") };
  await build({ ...shared, ...server, platform: "node", packages: "external", tsconfigRaw: {} });
});

async function startDesk() {
  const dir = mkdtempSync(join(tmpdir(), "support-desk-"));
  const desk = {
    port: 0,
    async start() {
      desk.child = fork(here("dist/server.js"), [join(dir, "desk.db"), desk.port]);
      const messages = on(desk.child, "message", { close: ["exit"] });
      desk.next = async () => (await messages.next()).value[0];
      desk.port = await desk.next();
    },
    async kill() {
      if (desk.child.kill("SIGKILL")) await once(desk.child, "exit");
    },
  };
  onTestFinished(() => desk.kill().then(() => rmSync(dir, { recursive: true })));
  await desk.start();
  return desk;
}

async function say(page, text) {
  await page.getByLabel("Message").fill(text);
  await click(page, "Send");
}

const replyOn = (page) => page.locator("article.assistant").last().locator(".text").allTextContents();

inChromium((visit) => {
  async function newTicket({ port }) {
    const page = await visit(`http://127.0.0.1:${port}/`);
    await click(page, "New ticket");
    return page;
  }

  test("a reload in the middle of the reply, and a server killed in the middle of a tool, give one whole answer", async () => {
    const desk = await startDesk();
    const page = await newTicket(desk);
    await say(page, "Where is my kettle?");
    expect(await desk.next()).toBe("model");
    await page.reload();
    await eventually(() => replyOn(page)).toEqual(["Let me "]);

    desk.child.send("go on");
    expect(await desk.next()).toBe("carrier");
    await see(page, "Asking the carrier…");
    await desk.kill();
    await see(page, "Reconnecting…");
    await desk.start();
    expect(await desk.next()).toBe("carrier");
    desk.child.send("go on");

    await eventually(() => replyOn(page)).toEqual(["Let me look. ", "It arrives tomorrow."]);
    await eventually(() => page.getByRole("button", { name: "Send" }).isEnabled()).toBe(true);
    expect(await page.locator("article, [role=alert], [role=status]").allTextContents()).toEqual([
      "Where is my kettle?",
      'Let me look. track_parcel {"orderId":"N-1"}It arrives tomorrow.',
    ]);
  });

  test("the customer stops and confirms, a manager edits a refund, and the cap refuses in words", async () => {
    const desk = await startDesk();
    const page = await newTicket(desk);
    await say(page, "Where is it?");
    await see(page, "Let me");
    await click(page, "Stop");

    await say(page, "Collect it today.");
    await click(page, "Confirm");
    await see(page, "The courier comes today.");

    await say(page, "Refund N-1");
    await see(page, "Waiting for a manager.");
    const manager = await visit(`http://127.0.0.1:${desk.port}/?user=north-manager`);
    await manager.getByLabel("Refund N-1 to north-customer-1").fill("2000");
    await click(manager, "Approve");
    await see(page, "Refunded 2000 cents.");

    await say(page, "My orders?");
    await see(page, "copper kettle");
    await say(page, "And now?");
    await see(page.locator(".refusal"), "This shop has used its support budget for the month.");
    await page.reload();
    await see(page.locator("nav"), "Where is it?");
    await click(page, "Close this ticket");
    await see(page.locator("nav"), "No ticket is open.");
  });
});
