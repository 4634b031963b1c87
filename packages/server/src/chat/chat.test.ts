import { ProviderError } from "@vellumai/runtime";
import { toolCall } from "@vellumai/testing";
import * as ai6 from "ai";
import * as ai7 from "ai-7";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { withSeen } from "../../../runtime/src/ui/chat.fixture.js";
import { latch, slowly } from "../server.fixture.js";
import { callsIn, chatServer, ended, statesIn, textIn, until } from "./chat.fixture.js";

const text = (words) => ({ type: "text", text: words });
const HUGE_FILE = {
  type: "file",
  mediaType: "image/png",
  url: `data:image/png;base64,${"A".repeat(40_000)}`,
};
const say = (onEvent, words) => onEvent({ type: "text_delta", text: words });
const overloaded = () => new ProviderError("Overloaded", { kind: "unavailable" });
const breaksAfter =
  (words) =>
  (_, { onEvent }) => {
    say(onEvent, words);
    return overloaded();
  };

/** Streams `first`, and the rest only when released. */
function pausing(first, rest) {
  const { open: release, opened } = latch();
  return { release, step: slowly(first, opened, rest) };
}

/** Streams each call's input before it answers. */
const streamingCalls =
  (...calls) =>
  (_, { onEvent }) => {
    for (const { id, name, input } of calls)
      onEvent({ type: "tool_input_delta", id, name, text: JSON.stringify(input) });
    return calls;
  };

describe.each([
  [6, ai6],
  [7, ai7],
])("with ai %i", (version, ai) => {
  const serve = (options) => chatServer(ai, version, options);

  test("a reload in the middle of a reply shows it from its first word, and then to its end", async () => {
    const { step, release } = pausing("It was ", "broken.");
    const { chat, open } = await serve({ script: [[text("Looking. "), toolCall("broken")], step] });
    void chat.sendMessage({ text: "Go." });
    await until(() => textIn(chat.lastMessage).endsWith("It was "));
    await chat.stop();
    expect(chat.lastMessage.metadata.isRunning).toBe(true);

    const reloaded = await open();
    const resumed = reloaded.resumeStream();
    await until(() => textIn(reloaded.lastMessage) === "Looking. It was ");
    release();
    await resumed;
    expect(reloaded.messages.map(textIn)).toEqual(["Go.", "Looking. It was broken."]);
    expect(statesIn(reloaded.lastMessage)).toEqual(["broken: output-error"]);
    expect(reloaded.lastMessage.metadata).toMatchObject({ isRunning: false, exitReason: "no_tool_calls" });

    // The first page was away while the turn ended.
    await chat.resumeStream();
    expect(chat.messages.map(textIn)).toEqual(["Go.", "Looking. It was broken."]);
  });

  test("stop cancels the running turn and those behind it, for their owner alone", async () => {
    const { chat, alice, bob, open, runtime } = await serve({ script: [pausing("So far", "").step] });
    const sent = chat.sendMessage({ text: "Go." });
    await until(() => textIn(chat.lastMessage) === "So far");
    const behind = runtime.send({ conversationId: "c", userId: "alice", prompt: "And then?" });
    await behind.accepted;
    expect((await open()).messages.map(textIn)).toEqual(["Go.", "And then?"]);

    expect((await bob.post("/chat/c/stop")).status).toBe(404);
    expect([(await bob.get("/chat/c")).body, (await bob.get("/chat/c/stream")).status]).toEqual([[], 204]);
    expect((await alice.post("/chat/c/stop")).status).toBe(204);
    await sent;
    expect([textIn(chat.lastMessage), chat.lastMessage.metadata.exitReason]).toEqual([
      "So far",
      "aborted_via_error",
    ]);
    expect((await behind.result).exitReason).toMatch(/^aborted/);
  });

  test("a retried reply never runs into the one that broke off", async () => {
    const script = [
      breaksAfter("Your refund is $1"),
      "Your refund is $120.",
      breaksAfter("It is $1"),
      "You get $120.",
    ];
    const { chat } = await serve({ script });
    await chat.sendMessage({ text: "How much?" });
    expect(textIn(chat.lastMessage)).toBe("Your refund is $120.");
    await chat.sendMessage({ text: "Sure?" });
    expect(textIn(chat.lastMessage)).toBe(`${version === 7 ? "" : "It is $1… [discarded]\n\n"}You get $120.`);
  });

  test("after any broken attempts, the text that is not marked is the stored reply", async () => {
    let steps = [];
    const { open } = await serve({ script: (request, options) => steps.shift()(request, options) });
    const chat = await open();
    const words = fc.string({ unit: fc.constantFrom("a", "b ", "😀"), minLength: 1, maxLength: 4 });
    const property = fc.asyncProperty(fc.array(words, { maxLength: 2 }), words, async (broken, whole) => {
      steps = [...broken.map(breaksAfter), () => whole];
      await chat.sendMessage({ text: "Go." });
      const parts = chat.lastMessage.parts.filter(
        (part) => version === 7 || !part.providerMetadata?.vellum.discarded,
      );
      expect([chat.error, textIn({ parts }).trim()]).toEqual([undefined, whole.trim()]);
    });
    await fc.assert(property, { numRuns: 30, seed: 17 });
  });

  test("a call's input shows as it is written, and its progress as it runs", async () => {
    const [written, ran] = [latch(), latch()];
    const writes = async (_, { onEvent }) => {
      onEvent({ type: "tool_input_delta", id: "a", name: "pack", text: '{"item":"ket' });
      await written.opened;
      return toolCall("pack", { item: "kettle" }, "a");
    };
    const execute = async (_, { onOutput }) => {
      onOutput("Boxing. ");
      onOutput("Taping.");
      await ran.opened;
      return "Packed.";
    };
    const tools = [{ name: "pack", input_schema: { type: "object" }, execute }];
    const { chat, open } = await serve({
      script: [writes, "Done."],
      tools,
      server: { show: { progress: true } },
    });
    const sent = chat.sendMessage({ text: "Go." });
    await until(() => callsIn(chat.lastMessage)[0]?.input?.item === "ket");
    const late = await open();
    const resumed = late.resumeStream();
    await until(() => callsIn(late.lastMessage)[0]?.input?.item === "ket");
    written.open();
    await until(() => callsIn(chat.lastMessage)[0].output === "Boxing. Taping.");
    expect(callsIn(chat.lastMessage)).toMatchObject([{ input: { item: "kettle" }, preliminary: true }]);
    ran.open();
    await Promise.all([sent, resumed]);
    for (const { lastMessage } of [chat, late]) {
      expect(callsIn(lastMessage)).toMatchObject([{ output: "Packed.", preliminary: undefined }]);
    }
  });

  test("a deferred tool's call shows under its own name, live and after a reload", async () => {
    const tools = [
      { name: "pack", deferred: true, input_schema: { type: "object" }, execute: () => "Packed." },
    ];
    const search = toolCall("search_deferred_tools", { query: "pack" });
    const call = streamingCalls(
      toolCall("call_deferred_tool", { name: "pack", input: { item: "kettle" } }, "a"),
    );
    const { chat, open } = await serve({ script: [search, call, "Done."], tools });
    await chat.sendMessage({ text: "Go." });
    for (const { lastMessage } of [chat, await open()]) {
      expect(callsIn(lastMessage).slice(1)).toMatchObject([
        { type: "tool-pack", input: { item: "kettle" }, output: "Packed." },
      ]);
    }
  });

  test("a subagent's words show as the progress of the call that started it", async () => {
    const { step, release } = pausing("Reading. ", "Found it.");
    const { chat } = await serve({
      script: [toolCall("delegate"), step, "Done."],
      server: { show: { progress: true } },
    });
    const sent = chat.sendMessage({ text: "Go." });
    await until(() => callsIn(chat.lastMessage)[0]?.output === "Reading. ");
    release();
    await sent;
    expect(callsIn(chat.lastMessage)).toMatchObject([
      { output: "Reading. Found it.", preliminary: undefined },
    ]);
  });

  test.each([
    ["text that a hook refuses", { text: "rude" }, "Please be polite."],
    ["text on which a critical hook fails", { text: "crash" }, "could not be allowed"],
    ["a file that is too large", { text: "Look.", files: [HUGE_FILE] }, "bytes"],
  ])("an edit with %s erases nothing", async (_, edit, message) => {
    const vet = ({ content: [{ text }] }) => {
      if (text === "crash") throw new Error("Broken.");
      return text === "rude" ? { refusal: "Please be polite." } : undefined;
    };
    const plugins = [{ name: "door", critical: true, hooks: { "user-input": vet } }];
    const { chat, open } = await serve({ plugins, limits: { maxPromptBytes: 10_000 } });
    for (const text of ["One", "Two", "Three"]) await chat.sendMessage({ text });
    await chat.sendMessage({ ...edit, messageId: chat.messages[0].id }, withSeen(chat));
    expect(chat.error.message).toContain(message);
    expect((await open()).messages.map(textIn)).toEqual(
      ["One", "Two", "Three"].flatMap((each) => [each, `You said ${each}`]),
    );
  });

  test("progress stays on the server unless it is shown", async () => {
    const execute = (_, { onOutput }) => onOutput("hunter2") ?? "Done.";
    const { alice } = await serve({
      script: [toolCall("pack"), "Done."],
      tools: [{ name: "pack", execute }],
    });
    const body = { id: "c", messages: [{ id: "m", role: "user", parts: [text("Go.")] }] };
    const wire = await (await alice.send("POST", "/chat", body)).text();
    expect([wire.includes("tool-output-available"), wire.includes("hunter2")]).toEqual([true, false]);
  });

  test("a call from a reply that broke off is removed, or marked where it cannot be", async () => {
    const breaks = (request, options) =>
      streamingCalls(toolCall("email", {}, "a"))(request, options) && overloaded();
    const { chat } = await serve({ script: [breaks, "No need."] });
    await chat.sendMessage({ text: "Go." });
    const marks = callsIn(chat.lastMessage).map((part) => part.resultProviderMetadata.vellum);
    expect([marks, textIn(chat.lastMessage)]).toEqual([
      version === 7 ? [] : [{ discarded: true }],
      "No need.",
    ]);
  });

  test("the user's answer is sent though a streamed call beside it waits for a manager", async () => {
    const script = [streamingCalls(toolCall("email", {}, "a"), toolCall("refund", {}, "b")), "Done."];
    const { chat, runtime } = await serve({ script });
    await chat.sendMessage({ text: "Go." });
    await chat.addToolApprovalResponse({ id: callsIn(chat.lastMessage).at(-1).approval.id, approved: true });
    await until(async () => (await runtime.approvals.list()).length === 1 && chat.status === "ready");
    expect(ai.lastAssistantMessageIsCompleteWithApprovalResponses(chat)).toBe(false);

    await runtime.approvals.resolve((await runtime.approvals.list())[0].id, { approve: false }).result;
    await chat.resumeStream();
    expect(statesIn(chat.lastMessage)).toEqual(["email: output-available", "refund: output-denied"]);
    expect([chat.messages.length, textIn(chat.lastMessage)]).toEqual([2, "Done."]);
  });

  test("a resumed reply asks for its approval again, and goes on when it is answered", async () => {
    const { chat, open } = await serve({ script: [streamingCalls(toolCall("email", {}, "a")), "Done."] });
    await chat.sendMessage({ text: "Go." });
    expect(statesIn(chat.lastMessage)).toEqual(["email: approval-requested"]);
    const reloaded = await open();
    await reloaded.resumeStream();
    await reloaded.addToolApprovalResponse({
      id: callsIn(reloaded.lastMessage)[0].approval.id,
      approved: true,
    });
    await ended(reloaded, "no_tool_calls");
    expect([statesIn(reloaded.lastMessage), reloaded.messages.length]).toEqual([
      ["email: output-available"],
      2,
    ]);
  });

  test("a refusal is shown in its own words, also after a reload", async () => {
    const budget = {
      name: "budget",
      hooks: { "pre-model-call": () => ({ refusal: "Your budget is spent." }) },
    };
    const { chat, open } = await serve({ plugins: [budget] });
    await chat.sendMessage({ text: "Go." });
    const reloaded = await open();
    await reloaded.resumeStream();
    for (const { error, lastMessage } of [chat, reloaded]) {
      expect([error, lastMessage.metadata.exitReason]).toEqual([undefined, "refused"]);
      expect(lastMessage.parts.at(-1)).toMatchObject({
        text: "Your budget is spent.",
        providerMetadata: { vellum: { refusal: true } },
      });
    }
  });

  test("earlier turns load with their refusals, declines and edited input", async () => {
    const refuses = ({ messagesView }) =>
      JSON.stringify(messagesView.at(-1)).includes("rude") ? { refusal: "No." } : undefined;
    const { alice, open, runtime } = await serve({
      plugins: [{ name: "manners", hooks: { "pre-model-call": refuses } }],
    });
    await alice.say("c", "rude");
    for (const answer of [{ approve: false }, { approve: true, input: { amount: 2 } }]) {
      await runtime.approvals.resolve((await alice.say("c", "use email")).approvals[0].id, answer).result;
    }
    const messages = await ai.validateUIMessages({ messages: (await open()).messages });
    expect(messages.filter(({ role }) => role === "assistant").map(({ parts }) => parts[1])).toMatchObject([
      { text: "No.", providerMetadata: { vellum: { refusal: true } } },
      { state: "output-denied", approval: { approved: false } },
      { state: "output-available", input: { amount: 2 } },
    ]);
  });

  test("a failed turn is still an error after a reload, and the page stops waiting for it", async () => {
    const { chat, open } = await serve({ script: [new ProviderError("key hunter2", { kind: "auth" })] });
    await chat.sendMessage({ text: "Go." });
    const reloaded = await open();
    await reloaded.resumeStream();
    for (const { error, lastMessage } of [chat, reloaded]) {
      expect([error.message, lastMessage.metadata.isRunning]).toEqual(["Something went wrong.", false]);
    }
  });
});

test("tools are told that the page can draw only if the server says so", async () => {
  const tools = [{ name: "probe", execute: (_, ctx) => `Draws: ${ctx.supportsDynamicUi}` }];
  for (const supportsDynamicUi of [undefined, true]) {
    const server = { chat: { aiVersion: 7, supportsDynamicUi } };
    const { chat } = await chatServer(ai7, 7, { script: [toolCall("probe"), "Done."], tools, server });
    await chat.sendMessage({ text: "Go." });
    expect(callsIn(chat.lastMessage)[0].output).toBe(`Draws: ${supportsDynamicUi ?? false}`);
  }
});
