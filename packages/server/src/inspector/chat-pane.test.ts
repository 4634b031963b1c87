import { once } from "node:events";
import { createServer } from "node:http";
import { ProviderError } from "@vellumai/runtime";
import { toolCall } from "@vellumai/testing";
import { expect, onTestFinished, test } from "vitest";
import { latch, slowly } from "../server.fixture.js";
import { click, eventually, inChromium, inspect, PIXEL, see } from "./browser.fixture.js";

const box = (page) => page.getByRole("textbox", { name: "Message", exact: true });
const messages = (page) => page.getByRole("listbox", { name: "Messages" });
const list = (page) => page.getByRole("listbox", { name: "Conversations" });
const isTyping = (page) => page.evaluate(() => document.activeElement.ariaLabel === "Message");

async function send(page, text) {
  await box(page).fill(text);
  await box(page).press("Enter");
}

inChromium((visit) => {
  test("a double click approves one of two calls, and a decline gives the model its reason", async () => {
    const calls = [
      toolCall("email", { body: "Dear Sir,\nNo." }),
      toolCall("email", { body: "Dear Madam,\nNo." }),
    ];
    const { server, operator, runtime } = await inspect({ script: [calls, "Done."] });
    await operator.say("c", "Write.");
    const page = await visit(server.inspectorUrl);
    const cards = page.getByRole("region", { name: "Approval for email" });
    expect(await cards.first().locator("pre").textContent()).toBe("Dear Sir,\nNo.");

    // The second click comes once the other card has moved, which is when it would do harm.
    await cards.last().getByRole("button", { name: "Approve" }).hover();
    for (const clickCount of [1, 2]) {
      await page.mouse.down({ clickCount });
      await page.mouse.up({ clickCount });
      await eventually(() => cards.count()).toBe(1);
    }
    await page.getByLabel("Reason for declining").fill("He has moved.");
    await click(page, "Decline");
    await see(page, "no_tool_calls");
    const answers = await runtime.conversations.events("c", { types: ["approval_resolved"] });
    expect(answers).toMatchObject([{ approve: true }, { approve: false, message: "He has moved." }]);
    await see(messages(page), "He has moved.");
  });

  test("an approval shows every character that would not be drawn", async () => {
    const body = "a\u202eb\u{e0100}c\u3164d\u00a0e f";
    const asks = {
      name: "asks",
      hooks: { "pre-tool-use": () => ({ decision: { type: "defer", reason: body } }) },
    };
    const { server, operator } = await inspect({ script: [toolCall("export", { body })], plugins: [asks] });
    await operator.say("c", "Write.");
    const card = (await visit(server.inspectorUrl)).getByRole("region", { name: "Approval for export" });
    const shown = "a\\u{202e}b\\u{e0100}c\\u{3164}d\\u{a0}e f";
    expect(await card.locator("pre").textContent()).toBe(shown);
    expect(await card.locator("p").first().textContent()).toContain(shown);
  });

  test("suspended calls show with their data, and can be resolved or cancelled", async () => {
    const { server, operator } = await inspect({
      script: [[toolCall("export"), toolCall("sign_in")], "Done."],
    });
    await operator.say("c", "Go.");
    const page = await visit(server.inspectorUrl);
    const card = (name) => page.getByRole("form", { name: `Result for ${name}` });
    await see(card("export"), "hunter2");
    await card("export").getByRole("textbox").fill("812 rows");
    await click(card("export"), "Resolve");
    await see(messages(page), "812 rows");
    await click(card("sign_in"), "Cancel call");
    await see(messages(page), "Done.");
    await eventually(() => card("").count()).toBe(0);
  });

  test("one of 73 conversations is found, renamed and deleted, and the list stays put", async () => {
    const { server, operator, runtime } = await inspect();
    for (let index = 0; index < 73; index++) {
      await runtime.send({
        conversationId: `c${index}`,
        prompt: `A question about parcel ${index}, which is late`,
      }).result;
    }
    const page = await visit(server.inspectorUrl);
    await see(list(page), "parcel 72,");
    const title = list(page).getByText("parcel 72,");
    expect(
      await title.evaluate(
        (each) => each.scrollHeight <= each.clientHeight && each.scrollWidth <= each.clientWidth,
      ),
    ).toBe(true);

    await list(page).evaluate((each) => each.scrollTo({ top: 2000 }));
    const top = async () => (await list(page).getByText("parcel 42,").boundingBox()).y;
    const before = await top();
    await operator.say("c40", "Any news?");
    await operator.say("fresh", "Hello");
    await operator.say("c72", "use email");
    await eventually(() => list(page).getByRole("option").first().getAttribute("aria-setsize")).toBe("74");
    await eventually(top).toBe(before);

    await page.getByLabel("Search conversations").fill("7, PARCEL");
    await eventually(() => list(page).getByRole("option").count()).toBe(1);
    await list(page).getByRole("option").click();
    await see(messages(page), "You said A question about parcel 7,");
    await click(page, "Rename");
    await page.keyboard.type("The lost kettle\n");
    await page.getByLabel("Search conversations").fill("kettle");
    await see(list(page), "The lost kettle");
    page.once("dialog", (dialog) => dialog.accept());
    await click(page, "Delete");
    await see(page, "No conversation has all of those words.");
    expect([
      await runtime.conversations.get("c7"),
      (await runtime.conversations.list({ limit: 100 })).length,
    ]).toEqual([null, 73]);
  });

  test("a critical hook's error is shown, and the message leaves no conversation behind", async () => {
    const fails = () => Promise.reject(new Error("The word list is missing."));
    const { server, runtime } = await inspect({
      plugins: [{ name: "door", critical: true, hooks: { "user-input": fails } }],
    });
    const page = await visit(server.inspectorUrl);
    await send(page, "Hello");
    await see(page.getByRole("alert"), /"door".*The word list is missing/);
    expect([await runtime.conversations.list(), await box(page).inputValue()]).toEqual([[], "Hello"]);
  });

  test("a reload keeps a failed turn, and the start of a reply that is under way", async () => {
    const released = latch();
    const script = [
      new ProviderError("The key was revoked.", { kind: "auth" }),
      slowly("First half, ", released.opened, "second half."),
    ];
    const { server, operator } = await inspect({ script });
    await operator.say("c", "One");
    const page = await visit(server.inspectorUrl);
    await send(page, "Two");
    await see(messages(page), "First half,");
    await page.reload();
    await see(messages(page), "First half,");
    expect(await messages(page).getByRole("option").allTextContents()).toEqual(
      [/One/, /^Turn failed.*The key was revoked/, /Two/, /streamingFirst half,$/].map((each) =>
        expect.stringMatching(each),
      ),
    );
    released.open();
    await see(messages(page), "First half, second half.");
  });

  test("a message sent during a turn shows as queued and can be cancelled, and a draft is kept", async () => {
    const released = latch();
    const { server, runtime } = await inspect({ script: [slowly("Thinking. ", released.opened, "Done.")] });
    await runtime.conversations.create({ id: "other" });
    const turn = runtime.send({ conversationId: "c", prompt: "First" });
    await turn.accepted;
    const page = await visit(`${server.inspectorUrl}&conversation=c`);
    await see(page, "Thinking.");
    await send(page, "Second thoughts");
    const queue = page.getByRole("region", { name: "Queued messages" });
    await see(queue, "Second thoughts");
    await click(queue, "Cancel");
    await eventually(() => queue.textContent()).toBe("");
    released.open();
    expect((await turn.result).text).toBe("Thinking. Done.");

    await box(page).fill("Half a thought");
    await list(page).getByText("other").click();
    await eventually(() => box(page).inputValue()).toBe("");
    await list(page).getByText("First").click();
    await eventually(() => box(page).inputValue()).toBe("Half a thought");
  });

  test("a wrong token and a server that is down are explained, and the whole address signs in", async () => {
    const { server } = await inspect();
    const page = await visit(server.url);
    const enter = async (text) => {
      await page.getByLabel("Enter the token").fill(text);
      await click(page, "Open");
    };
    await enter("wröng");
    await see(page.getByRole("alert"), "The server refused that token.");
    await enter(server.inspectorUrl);
    await see(page, "Start a conversation");
    await server.close({ graceMs: 0 });
    await send(page, "Hello");
    await see(
      page.getByRole("main").getByRole("alert"),
      "The server cannot be reached. Check that it is running",
    );
  });

  test("the focus stays in the message box after a send, an approval and a stop", async () => {
    const { server } = await inspect({ script: [toolCall("email"), slowly("Well", latch().opened, "")] });
    const page = await visit(server.inspectorUrl);
    await send(page, "Go.");
    for (const [name, next] of [
      ["Approve", "Well"],
      ["Stop", "aborted_via_error"],
    ]) {
      const button = page.getByRole("button", { name, exact: true });
      await button.waitFor();
      await eventually(() => isTyping(page)).toBe(true);
      await button.press("Enter");
      await see(page, next);
    }
    await page.keyboard.type("Still here");
    expect(await box(page).inputValue()).toBe("Still here");
  });

  test("Markdown is drawn, with no HTML, no script link and no image from elsewhere", async () => {
    const asked = [];
    const elsewhere = createServer((request, response) => response.end(String(asked.push(request.url))));
    await once(elsewhere.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => elsewhere.close());
    const reply = [
      "**Bold** &amp; `code`\n\n| Item | Price |\n|---|---|\n| Kettle | 49 |",
      `![chart](http://127.0.0.1:${elsewhere.address().port}/seen.png) [run](javascript:alert(1))`,
      '<b id="raw">raw</b>',
    ].join("\n\n");
    const { server, operator } = await inspect({ script: [`${"> ".repeat(5000)}deep`, reply] });
    for (const prompt of ["Nest.", "Show."]) await operator.say("c", prompt);
    const page = await visit(server.inspectorUrl);
    await messages(page).getByRole("cell", { name: "Kettle", includeHidden: true }).waitFor();
    const drawn = page.locator(".markdown");
    expect(await drawn.locator("strong").textContent()).toBe("Bold");
    await see(drawn, "[image: chart]");
    await see(drawn, '<b id="raw">raw</b>');
    expect([await page.locator("img, a, #raw").count(), asked]).toEqual([0, []]);
  });

  test("thinking and pictures are shown, and another user's conversation offers nothing to change", async () => {
    const thinking = { type: "thinking", thinking: "It looks red.", signature: "s" };
    const script = [[thinking, { type: "text", text: "A dot." }]];
    const { server, runtime } = await inspect({ script }, { userId: "me", readsAllUsers: true });
    await runtime.send({ userId: "customer", prompt: [PIXEL] }).result;
    const page = await visit(server.inspectorUrl);
    await see(messages(page), "It looks red.");
    await eventually(() => page.locator("img").evaluate((each) => each.naturalWidth)).toBe(1);
    await see(page, "This conversation is customer's, so you can only read it.");
    expect(await page.getByRole("button", { name: /Send|Rename|Delete/ }).count()).toBe(0);
  });
});
