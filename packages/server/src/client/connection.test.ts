import { memoryStore, ProviderError } from "@vellumai/runtime";
import { toolCall } from "@vellumai/testing";
import * as ai6 from "ai";
import * as ai7 from "ai-7";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { callsIn, chatServer, until } from "../chat/chat.fixture.js";
import { echo, latch, slowly } from "../server.fixture.js";
import { readChunks, SILENCE_MS } from "./api.js";
import { linesIn, openTab } from "./client.fixture.js";

const shows = (tab, lines) =>
  expect.poll(() => linesIn(tab.chat), { timeout: 8000, interval: 2 }).toEqual(lines);
const exchange = (...texts) => texts.flatMap((text) => [text, `You said ${text}`]);
const answer = ({ chat }, approved, index = -1) =>
  chat.addToolApprovalResponse({ id: callsIn(chat.lastMessage).at(index).approval.id, approved });
const photo = (fill) => ({
  type: "file",
  mediaType: "image/png",
  url: `data:image/png;base64,${fill.repeat(40_000)}`,
});
const door = {
  name: "door",
  hooks: {
    "user-input": ({ content }) => (content[0].text === "rude" ? { refusal: "Be polite." } : undefined),
  },
};

describe.each([
  [6, ai6],
  [7, ai7],
])("with ai %i", (version, ai) => {
  async function serve({ server, ...options } = {}) {
    const app = await chatServer(ai, version, { ...options, server: { limits: { pollMs: 50 }, ...server } });
    const open = (tabOptions) => openTab(ai, app, tabOptions);
    return { ...app, open, tab: await open() };
  }

  test("another tab's message and a hidden prompt's reply appear, as they are written", async () => {
    const released = latch();
    const { tab, open, runtime } = await serve({
      script: [slowly("One ", released.opened, "two."), "The export is ready."],
      server: { limits: { pollMs: 60_000 } },
    });
    const other = await open();
    void other.chat.sendMessage({ text: "Count." });
    await shows(tab, ["Count.", "One "]);
    released.open();
    runtime.send({ conversationId: "c", userId: "alice", prompt: "Exported.", isHiddenPrompt: true });
    for (const each of [tab, other]) await shows(each, ["Count.", "One two.", "The export is ready."]);
    expect((await open({ user: "bob" })).chat.messages).toEqual([]);
    await runtime.conversations.rewind("c", tab.chat.messages[0].id);
    await shows(tab, []);
  });

  test("a message waits behind a manager's approval, Stop spares the approval, and its result appears", async () => {
    const { tab, runtime } = await serve();
    await tab.chat.sendMessage({ text: "use refund" });
    await tab.idle();
    await tab.chat.sendMessage({ text: "Dropped" });
    await tab.stop();
    await tab.chat.sendMessage({ text: "Kept" });
    await shows(tab, ["use refund", "[refund: input-available]", "Kept"]);
    expect([tab.chat.status, tab.chat.lastMessage.metadata.isQueued]).toEqual(["ready", true]);

    runtime.approvals.resolve((await runtime.approvals.list())[0].id, { approve: true });
    await until(() => linesIn(tab.chat).at(-1) === "You said Kept");
    expect(linesIn(tab.chat)).toEqual([
      "use refund",
      expect.stringMatching("output-available"),
      ...exchange("Kept"),
    ]);
  });

  test("each answer is sent at once, and a stale one is refused in words and erases nothing", async () => {
    const script = [[toolCall("email"), toolCall("email")], "Done."];
    const { tab, open, alice } = await serve({ script });
    await tab.chat.sendMessage({ text: "Go." });
    await tab.idle();
    const stale = await open();
    stale.close();
    await answer(tab, false, 0);
    await shows(tab, ["Go.", "[email: input-available][email: approval-requested]"]);
    await answer(tab, true);
    const done = ["Go.", "[email: output-denied][email: output-available]Done."];
    await shows(tab, done);

    await answer(stale, true);
    await until(() => stale.chat.error);
    expect(stale.chat.error.message).toBe("That was already answered or withdrawn, so nothing was done.");
    await stale.chat.regenerate();
    expect(linesIn({ messages: (await alice.get("/chat/c")).body })).toEqual(done);
  });

  test("a lost connection is no error, and a message sent meanwhile arrives once", async () => {
    const released = latch();
    const { tab } = await serve({ script: [slowly("One ", released.opened, "two."), echo] });
    void tab.chat.sendMessage({ text: "Count." });
    await shows(tab, ["Count.", "One "]);
    tab.unplug();
    await until(() => tab.status === "reconnecting");
    void tab.chat.sendMessage({ text: "More" });
    released.open();
    await until(() => tab.traffic.requests.at(-1).body?.includes("More"));
    tab.plug();
    await shows(tab, ["Count.", "One two.", ...exchange("More")]);
    expect(tab.chat.error).toBeUndefined();
  });

  test("a refused message stays beside its error, and a refused edit puts the chat back", async () => {
    const { tab } = await serve({ plugins: [door] });
    for (const text of ["One", "rude"]) await tab.chat.sendMessage({ text });
    await tab.idle();
    expect([linesIn(tab.chat), tab.chat.error.message]).toEqual([[...exchange("One"), "rude"], "Be polite."]);
    await tab.chat.sendMessage({ text: "Two" });
    await tab.idle();
    await tab.chat.sendMessage({ text: "rude", messageId: tab.chat.messages[0].id });
    await tab.idle();
    expect([linesIn(tab.chat), tab.chat.error.message]).toEqual([exchange("One", "Two"), "Be polite."]);
    await tab.chat.sendMessage({ text: "Uno", messageId: tab.chat.messages[0].id });
    await shows(tab, exchange("Uno"));
  });

  test("a failed turn is an error in every tab, and trying again continues it", async () => {
    let bookings = 0;
    const { tab, open } = await serve({
      script: [toolCall("book"), new ProviderError("No.", { kind: "auth" }), "Booked."],
      tools: [{ name: "book", execute: () => `Booking ${++bookings}` }],
    });
    await tab.chat.sendMessage({ text: "Go." });
    const other = await open();
    await until(() => other.chat.error);
    const stale = await open();
    await until(() => stale.chat.error);
    stale.close();
    await other.chat.regenerate();
    for (const each of [tab, other]) await shows(each, ["Go.", "[book: output-available]Booked."]);
    await stale.chat.regenerate();
    expect([stale.chat.error.message, bookings]).toEqual([expect.stringMatching("has changed"), 1]);
  });

  test("an edit that gets no reply is undone in every tab, says why, and can be tried again", async () => {
    const [failing, refusals] = [latch(), ["No budget."]];
    const refuses = ({ messagesView }) => ({
      refusal: (JSON.stringify(messagesView).includes("Uno") && refusals.pop()) || null,
    });
    const { tab, open } = await serve({
      script: [echo, () => failing.opened.then(() => new ProviderError("No.", { kind: "auth" })), echo],
      plugins: [{ name: "budget", hooks: { "pre-model-call": refuses } }],
    });
    await tab.chat.sendMessage({ text: "One" });
    await tab.idle();
    const other = await open();
    await tab.chat.sendMessage({ text: "Uno", messageId: tab.chat.messages[0].id });
    await tab.idle();
    expect([linesIn(tab.chat), tab.chat.error.message]).toEqual([exchange("One"), "No budget."]);

    const retried = tab.chat.regenerate();
    await until(() => linesIn(other.chat).includes("Uno"));
    failing.open();
    await retried;
    for (const each of [tab, other]) await shows(each, exchange("One"));
    await tab.chat.regenerate();
    for (const each of [tab, other]) await shows(each, exchange("Uno"));
  });

  test("a reply that an orderly stop cuts off is no error, and the next server finishes it", async () => {
    const store = { ...memoryStore(), close: async () => {} };
    const first = await serve({ script: [slowly("One ", latch().opened, "")], store });
    const sent = first.tab.chat.sendMessage({ text: "Count." });
    await shows(first.tab, ["Count.", "One "]);
    const closed = first.server.close();
    await first.runtime.close();
    await Promise.all([sent, closed]);
    expect([first.tab.chat.error, first.tab.chat.lastMessage.metadata.isRunning]).toEqual([undefined, true]);
    await shows((await serve({ script: ["One two."], store })).tab, ["Count.", "One two."]);
  });

  /** Answers `locate` as a page would, once `ready` resolves. */
  function withLocate(open, output, ready) {
    const calls = [];
    const opened = open({
      onToolCall({ toolCall: { toolCallId, toolName: tool } }) {
        calls.push(toolCallId);
        void Promise.all([opened, ready]).then(([{ chat }]) =>
          chat.addToolOutput({ tool, toolCallId, ...output }),
        );
      },
    });
    return opened.then((tab) => Object.assign(tab, { calls }));
  }
  const repeatsResults = ({ messages }) =>
    messages
      .at(-1)
      .content.flatMap((block) => block.content ?? [])
      .join(" ");

  test("calls of a client tool run once in each tab, and the first output counts", async () => {
    const { open } = await serve({ script: [[toolCall("locate"), toolCall("locate")], repeatsResults] });
    const slow = latch();
    const loser = await withLocate(open, { output: "Bergen" }, slow.opened);
    const bothAsked = until(() => loser.calls.length === 2 && loser.chat.status === "ready").then(
      loser.close,
    );
    const tab = await withLocate(open, { output: { city: "Oslo" } }, bothAsked);
    await tab.chat.sendMessage({ text: "Go." });
    const done = ["Go.", `${"[locate: output-available]".repeat(2)}{"city":"Oslo"} {"city":"Oslo"}`];
    await shows(tab, done);
    slow.open();
    await until(() => loser.traffic.requests.at(-1).body && loser.chat.status !== "submitted");
    expect([tab.calls.length, tab.chat.error, loser.chat.error]).toEqual([2, undefined, undefined]);
  });

  test.each([
    ["a call", [toolCall("locate"), repeatsResults]],
    ["a subagent's call", [toolCall("delegate"), toolCall("locate"), repeatsResults, repeatsResults]],
  ])("%s of a client tool runs after a reload, and can fail", async (_, script) => {
    const { tab, open } = await serve({ script });
    await tab.chat.sendMessage({ text: "Go." });
    tab.close();
    const reloaded = await withLocate(open, { state: "output-error", errorText: "No signal." });
    await until(() => linesIn(reloaded.chat).at(-1)?.endsWith("]The tool failed: No signal."));
    expect([reloaded.calls.length, reloaded.chat.error]).toEqual([1, undefined]);
  });

  test("a client tool that needs approval runs only after it", async () => {
    const asks = {
      name: "asks",
      hooks: { "pre-tool-use": () => ({ decision: { type: "defer", reason: "Private." } }) },
    };
    const { open } = await serve({ script: [toolCall("locate"), repeatsResults], plugins: [asks] });
    const tab = await withLocate(open, { output: "Oslo" });
    await tab.chat.sendMessage({ text: "Go." });
    expect(tab.calls).toEqual([]);
    await answer(tab, true);
    await shows(tab, ["Go.", "[locate: output-available]Oslo"]);
    expect(tab.calls).toHaveLength(1);
  });

  test("an output that comes after the user has moved on is not lost", async () => {
    const { open } = await serve({ script: [toolCall("locate"), "Meanwhile.", repeatsResults] });
    const ready = latch();
    const tab = await withLocate(open, { output: "Oslo" }, ready.opened);
    for (const text of ["Go.", "Hello?"]) await tab.chat.sendMessage({ text });
    await shows(tab, ["Go.", "[locate: input-available]", "Hello?", "Meanwhile."]);
    ready.open();
    await shows(tab, ["Go.", "", "Hello?", "Meanwhile.", "[locate: output-available]Oslo"]);
  });

  test("an output that comes while a message is on its way does not become an edit of that message", async () => {
    const [ready, accepted] = [latch(), latch()];
    const slowDoor = {
      name: "door",
      hooks: { "user-input": ({ content }) => (content[0].text === "Hello?" ? accepted.opened : undefined) },
    };
    const script = [toolCall("locate"), "Meanwhile.", repeatsResults];
    const { open } = await serve({ script, plugins: [slowDoor] });
    const tab = await withLocate(open, { output: "Oslo" }, ready.opened);
    await tab.chat.sendMessage({ text: "Go." });
    await tab.idle();
    void tab.chat.sendMessage({ text: "Hello?" });
    await until(() => tab.chat.status === "submitted");
    ready.open();
    await shows(tab, ["Go.", "[locate: output-available]", "Hello?"]);
    accepted.open();
    await until(() => tab.traffic.requests.filter(({ body }) => body).length > 2);
    expect(tab.traffic.requests.filter(({ body }) => body)[2].body).toMatch("Oslo");
  });

  test("a suspended call shows what is the user's to see, and then its result and a notice's reply", async () => {
    const script = [[toolCall("export"), toolCall("sign_in")], repeatsResults, "Noted."];
    const { tab, open, runtime } = await serve({ script });
    await tab.chat.sendMessage({ text: "Go." });
    for (const { lastMessage } of [tab.chat, (await open()).chat]) {
      const waiting = lastMessage.parts.filter(({ type }) => type === "data-suspension");
      expect(waiting.map(({ data }) => data.data)).toEqual([null, { url: "/sign-in", state: "s1" }]);
    }
    await runtime.notify("c", "Later.").accepted;
    for (const { id } of await runtime.suspensions.list())
      await runtime.suspensions.resolve(id, { result: "OK" }).result;
    await shows(tab, ["Go.", "[export: output-available][sign_in: output-available]OK OK", "Noted."]);
  });

  test("each message of a chat with photos costs only what is new, and an edit keeps its photo", async () => {
    const { tab, open, runtime } = await serve();
    const other = await open();
    for (const fill of "ABCD") await tab.chat.sendMessage({ text: fill, files: [photo(fill)] });
    await shows(other, exchange(..."ABCD"));
    await tab.idle();
    const posted = tab.traffic.requests.flatMap(({ body }) => body?.length ?? []);
    expect(Math.max(...posted)).toBeLessThan(41_000);
    expect(Math.max(tab.traffic.received, other.traffic.received)).toBeLessThan(20_000);

    const { id, parts } = other.chat.messages[2];
    await other.chat.sendMessage({ messageId: id, text: "Again", files: [parts[0]] });
    const [, , edited] = await runtime.conversations.transcript("c");
    expect(edited.message.content).toMatchObject([
      { source: { data: "B".repeat(40_000) } },
      { text: "Again" },
    ]);
  });
});

test("a stream that falls silent is given up, unless heartbeats come", async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const { readable, writable } = new TransformStream();
  const ended = vi.fn();
  readChunks(new Response(readable)).next().then(ended);
  await vi.advanceTimersByTimeAsync(SILENCE_MS - 1);
  await writable.getWriter().write(Buffer.from(":\n\n"));
  await vi.advanceTimersByTimeAsync(SILENCE_MS - 1);
  expect(ended).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(2);
  expect(ended).toHaveBeenCalledWith(undefined);
});

test("earlier pages stay when later turns come", async () => {
  const app = await chatServer(ai7, 7);
  const texts = Array.from({ length: 31 }, (_, index) => `T${index}`);
  for (const text of texts.slice(0, 30)) await app.alice.say("c", text);
  const tab = await openTab(ai7, app);
  expect([tab.chat.messages.length, tab.chat.messages[0].metadata.hasEarlier]).toEqual([50, true]);
  await Promise.all([tab.loadEarlier(), tab.loadEarlier()]);
  await app.alice.say("c", "T30");
  await shows(tab, exchange(...texts));
  expect(tab.chat.messages[0].metadata.hasEarlier).toBeUndefined();
});

test("whatever two tabs and a manager do, both tabs come to show what a reload does", async () => {
  const app = await chatServer(ai7, 7, { server: { limits: { pollMs: 20 } } });
  const actions = {
    say: ({ chat }) => chat.sendMessage({ text: "Hi" }),
    email: ({ chat }) => chat.sendMessage({ text: "use email" }),
    refund: ({ chat }) => chat.sendMessage({ text: "use refund" }),
    confirm: (tab) =>
      callsIn(tab.chat.lastMessage).at(-1)?.state === "approval-requested" && answer(tab, true),
    regenerate: ({ chat }) => chat.messages.length > 0 && chat.regenerate(),
    edit: ({ chat }) =>
      chat.messages[0] && chat.sendMessage({ text: "Edit", messageId: chat.messages[0].id }),
    stop: (tab) => tab.stop(),
    async approve() {
      const [approval] = await app.runtime.approvals.list({ approver: "manager" });
      if (approval) await app.runtime.approvals.resolve(approval.id, { approve: true }).result;
    },
  };
  let chats = 0;
  const steps = fc.array(fc.tuple(fc.nat(1), fc.constantFrom(...Object.keys(actions))), { minLength: 4 });
  const property = fc.asyncProperty(steps, async (steps) => {
    const id = `chat-${chats++}`;
    const tabs = [await openTab(ai7, app, { id }), await openTab(ai7, app, { id })];
    for (const [index, name] of steps) {
      // A message can wait for a manager who never comes.
      await Promise.race([actions[name](tabs[index]), new Promise((resolve) => setTimeout(resolve, 50))]);
    }
    while ((await app.runtime.approvals.list({ approver: "manager" })).length > 0) await actions.approve();
    const agree = async () => {
      const stored = linesIn({ messages: (await app.alice.get(`/chat/${id}`)).body });
      // A refused message stays in the tab that sent it.
      const shown = tabs.map(({ chat }) => linesIn(chat).slice(0, chat.error ? stored.length : undefined));
      expect(shown).toEqual([stored, stored]);
    };
    await vi.waitFor(agree, { timeout: 10_000, interval: 5 });
    for (const tab of tabs) tab.close();
  });
  await fc.assert(property, { numRuns: 12, seed: 3, endOnFailure: true });
  expect(app.errors).toEqual([]);
});
