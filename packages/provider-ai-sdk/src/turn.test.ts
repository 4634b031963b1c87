import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createRuntime } from "@vellumai/runtime";
import { sqliteStore } from "@vellumai/store-sql";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { ANTHROPIC, PROTOCOLS, startVendor, writeEvents } from "./vendor.fixture.js";

const save = { id: "call_1", name: "save", args: '{"note":"a long enough note"}' };

async function start(protocol, steps, options = {}) {
  const { provider, bodies } = await startVendor(protocol, steps, { cache: false });
  const execute = vi.fn(() => "saved");
  const events = [];
  async function open(more) {
    const runtime = await createRuntime({
      profiles: { main: { provider } },
      tools: [{ name: "save", input_schema: { type: "object" }, execute }],
      limits: { retryDelayMs: 1, ...options },
      ...more,
    });
    onTestFinished(() => runtime.close());
    runtime.subscribe((event) => events.push(event));
    return runtime;
  }
  const send = async (runtime, more) =>
    (runtime ?? (await open())).send({ conversationId: "c", prompt: "Go", ...more }).result;
  return { open, send, bodies, execute, events, types: () => events.map(({ type }) => type) };
}

describe.each(PROTOCOLS)("$label", (protocol) => {
  const reply = (...parts) => protocol.events(parts);
  const unfinished = (...parts) => protocol.events(parts).slice(0, -protocol.endLength - 2);

  test("a turn calls a tool and answers", async () => {
    const { send, execute, bodies } = await start(protocol, [reply(save), reply({ text: "Saved it." })]);
    expect(await send()).toMatchObject({ text: "Saved it.", usage: { inputTokens: 20, outputTokens: 10 } });
    expect(execute.mock.calls[0][0]).toEqual(JSON.parse(save.args));
    expect(JSON.stringify(bodies[1].messages.at(-1))).toMatch(/call_1.*saved/);
  });

  test("arguments that are not JSON run nothing, and the model is told in a valid request", async () => {
    const { send, execute, bodies } = await start(protocol, [reply({ ...save, args: '{"note": oops' })]);
    expect((await send()).text).toBe("ok");
    expect(execute).not.toHaveBeenCalled();
    expect(JSON.stringify(bodies[1].messages[1])).toMatch(/"input":\{\}|"arguments":"\{\}"/);
    expect(JSON.stringify(bodies[1].messages[2])).toMatch(/call_1.*Not run:/);
  });

  test("no call runs from a reply that the token limit cut", async () => {
    const events = protocol.events([save, { id: "call_2", name: "save", args: '{"no' }], {
      stop: protocol.cutOff,
    });
    const { send, execute } = await start(protocol, [events]);
    expect((await send()).exitReason).toBe("max_tokens_reached");
    expect(execute).not.toHaveBeenCalled();
  });

  test("no call runs from a reply whose connection was lost", async () => {
    const lose = (response) =>
      writeEvents(response, unfinished(save, { ...save, id: "call_2" }), () => response.destroy());
    const { send, execute, bodies } = await start(protocol, [lose]);
    expect((await send()).text).toBe("ok");
    expect(execute).not.toHaveBeenCalled();
    expect(bodies[1]).toEqual(bodies[0]);
  });

  test("streams with no end marker end in an error, never a finished turn", async () => {
    const { send, bodies } = await start(
      protocol,
      Array(3).fill(unfinished({ text: "Nearly all of the answer" })),
    );
    expect(await send()).toMatchObject({ exitReason: "error", error: { kind: "unavailable" } });
    expect(bodies).toHaveLength(3);
  });

  test("an overload after text retries the step and discards the text", async () => {
    const { send, events } = await start(protocol, [
      [...unfinished({ text: "Nearly all of the answer" }), protocol.overload],
    ]);
    expect((await send()).text).toBe("ok");
    const shown = events.flatMap(({ type, text }) =>
      type === "reply_discarded" ? "|" : type === "text_delta" ? text : [],
    );
    expect(shown.join("")).toMatch(/^Nearly.*\|ok$/);
  });

  test("a 429 that speaks of tokens backs off and compacts nothing", async () => {
    const body = { type: "error", error: { type: "x", message: "Too many tokens: the prompt is too long" } };
    const { send, bodies, types } = await start(protocol, [
      { status: 429, headers: { "retry-after-ms": "5" }, body },
    ]);
    expect((await send()).text).toBe("ok");
    expect(bodies[1]).toEqual(bodies[0]);
    expect(types()).not.toContain("compacted");
  });

  test("a call cancelled while its arguments stream leaves no trace", async () => {
    const controller = new AbortController();
    const hang = (response) => writeEvents(response, unfinished({ text: "Saving" }, save));
    const { open, send, bodies, execute } = await start(protocol, [hang]);
    const runtime = await open();
    runtime.subscribe(({ type }) => type === "text_delta" && setTimeout(() => controller.abort(), 20));
    expect((await send(runtime, { signal: controller.signal })).exitReason).toBe("aborted_via_error");
    await send(runtime);
    expect(JSON.stringify(bodies[1])).not.toContain("call_1");
    expect(execute).not.toHaveBeenCalled();
  });

  test("a silent stream is given up and closed", async () => {
    const closed = vi.fn();
    const hang = (response) => writeEvents(response.on("close", closed), unfinished(save));
    const { send, bodies } = await start(protocol, [hang], { modelIdleTimeoutMs: 200, maxRetries: 0 });
    expect((await send()).error).toMatchObject({ kind: "unavailable" });
    await vi.waitUntil(() => closed.mock.calls.length === bodies.length, 20_000);
  });
});

test.each(ANTHROPIC)(
  "$label: signed thinking survives a restart, byte for byte and in place",
  async (protocol) => {
    const folder = await mkdtemp(join(tmpdir(), "provider-"));
    onTestFinished(() => rm(folder, { recursive: true }));
    const thinking = { thinking: " Hm…\n🤔 ", signature: "c2ln+/==" };
    const redacted = { type: "redacted_thinking", data: "b3BhcXVl" };
    const { open, send, bodies } = await start(protocol, [
      protocol.events([thinking, { block: redacted }, save]),
    ]);

    for (const _ of ["before", "after"]) {
      const runtime = await open({ store: sqliteStore(join(folder, "agent.db")) });
      await send(runtime);
      await runtime.close();
    }
    expect(bodies[1].messages[1].content.slice(0, 2)).toEqual([{ type: "thinking", ...thinking }, redacted]);
    expect(JSON.stringify(bodies[2].messages.slice(0, 3))).toBe(JSON.stringify(bodies[1].messages));
  },
);
