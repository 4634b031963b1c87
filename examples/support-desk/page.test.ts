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

async function startDesk(usdPerMonth = 20) {
  const dir = mkdtempSync(join(tmpdir(), "support-desk-"));
  const desk = {
    port: 0,
    async start() {
      desk.child = fork(here("dist/server.js"), [join(dir, "desk.db"), desk.port, usdPerMonth]);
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
    await page.waitForURL(/ticket=/);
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
      "Let me look. Track order N-1: done.It arrives tomorrow.",
    ]);
  });

  test("two tabs show one ticket, in plain words, while the customer confirms and a manager refunds", async () => {
    const desk = await startDesk();
    const page = await newTicket(desk);
    await say(page, "Collect it today.");
    const other = await visit(page.url());
    await see(other, "Book an express pickup for $9.00?");
    await say(page, "Collect it today, then.");
    await see(other, "not done, because it was not confirmed.");
    await click(other, "Confirm");
    await see(page, "The courier comes today.");

    await say(page, "Refund N-1");
    await see(other, "Waiting for a manager.");
    await say(page, "Where is it?");
    await see(other, "This will be answered next.");
    const manager = await visit(`http://127.0.0.1:${desk.port}/?user=north-manager`);
    const amount = manager.getByLabel("Refund N-1 to customer-1");
    await amount.fill("60");
    await click(manager, "Approve");
    await see(manager, "That is more than was paid.");
    await amount.fill("20");
    await desk.kill();
    await click(manager, "Approve");
    await see(manager, "The desk cannot be reached.");
    await desk.start();
    await click(manager, "Approve");
    await see(other, "Let me");
    await click(other, "Stop");

    for (const each of [page, other]) {
      await eventually(() =>
        each.locator("article:visible, [role=alert], [role=status]").allTextContents(),
      ).toEqual([
        "Collect it today.",
        "Book an express pickup for $9.00: not done, because it was not confirmed.",
        "Collect it today, then.",
        "Book an express pickup for $9.00: done.The courier comes today.",
        "Refund N-1",
        "Refund $20.00 for order N-1: done.",
        "Where is it?",
        "Let me ",
      ]);
    }
  });

  test("a failure is tried again, a form outlasts a reload, the cap refuses, and tickets reopen and are erased", async () => {
    const page = await newTicket(await startDesk(0.035));
    await say(page, "Fail once.");
    await see(page, "Something went wrong.");
    await click(page, "Try again");
    await see(page, "copper kettle");
    await say(page, "Come to my house.");
    await page.getByLabel("Address").waitFor();
    await page.reload();
    await page.getByLabel("Address").fill("1 Mill Lane");
    await click(page, "Use this address");
    await see(page.locator(".text"), "1 Mill Lane");
    await say(page, "And now?");
    await see(page.locator(".refusal"), "This shop has used its support budget for the month.");

    const list = (name) => page.getByRole("navigation", { name });
    await click(page, "Close this ticket");
    await see(list("Closed"), "Fail once.");
    await click(page, "Reopen this ticket");
    await see(list("Open"), "Fail once.");
    page.once("dialog", (dialog) => dialog.accept());
    await click(page, "Erase my data");
    await see(list("Open"), "none");
  });
});
