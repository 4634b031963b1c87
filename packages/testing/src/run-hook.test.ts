import { existsSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it } from "vitest";
import { createHarness, runHook, runTurn, toolCall } from "./index.js";

const withHooks = (hooks) => ({ name: "p", hooks });

it("gives the committed context, broadcasts and logs", async () => {
  const plugin = withHooks({
    "user-prompt-submit": (ctx) => {
      ctx.latestMessages[0].content.push({ type: "text", text: ctx.scope.userId });
      ctx.broadcast({ prompt: ctx.prompt });
      ctx.logger.info({ count: 1 }, "Added.");
    },
  });
  const report = await runHook(plugin, "user-prompt-submit", { prompt: "Hi.", scope: { userId: "u" } });
  expect(report).toMatchObject({
    context: { latestMessages: [{ content: [{ text: "Hi." }, { text: "u" }] }] },
    failure: null,
    broadcasts: [{ prompt: "Hi." }],
    logs: [{ level: "info", message: "Added.", fields: { count: 1, plugin: "p" } }],
  });
});

it.each([
  ["threw", () => Promise.reject(new Error("No."))],
  ["timeout", () => new Promise(() => {})],
  ["malformed", () => ({ decision: "maybe" })],
])("rolls back a hook whose failure is: %s", async (cause, end) => {
  const hook = (ctx) => {
    ctx.call.name = "other";
    return end();
  };
  const limits = { hookTimeoutMs: cause === "timeout" ? 20 : 30_000 };
  const { context, failure } = await runHook(
    withHooks({ "pre-tool-use": hook }),
    "pre-tool-use",
    {},
    { limits },
  );
  expect(failure.cause).toBe(cause);
  expect(context.call.name).toBe("lookup");
});

it("lets a hook store keys tied to its conversation", async () => {
  const seen = {};
  const plugin = withHooks({
    init: (ctx) => void Object.assign(seen, { store: ctx.host.store }),
    stop: async ({ conversationId }) => {
      seen.isWritten = await seen.store.write([{ key: "k", value: 1, conversationId }]);
    },
  });
  await runHook(plugin, "stop");
  expect(seen.isWritten).toBe(true);
});

it("keeps a directory plugin out of its real storage folder", async () => {
  let dir = "";
  const init = (ctx) => {
    dir = ctx.pluginStorageDir;
    writeFileSync(join(dir, "file"), ctx.config);
  };
  const origin = { kind: "plugin", path: "", config: "Text.", storageDir: join(import.meta.dirname, "data") };
  await runHook({ ...withHooks({ init, stop() {} }), origin }, "stop");
  expect(dir).toContain(tmpdir());
  expect([dir, origin.storageDir].filter((path) => existsSync(path))).toEqual([]);
});

it("rejects when the hook could not have run", async () => {
  await expect(runHook(withHooks({}), "stop")).rejects.toThrow("has no stop hook");
  const init = () => Promise.reject(new Error("No key."));
  const broken = { ...withHooks({ init, stop() {} }), origin: { kind: "plugin", path: "" } };
  await expect(runHook(broken, "stop")).rejects.toThrow("No key.");
  await expect(runTurn({ plugins: [broken] })).rejects.toThrow("No key.");
});

it("makes up the same fields that a real run gives", async () => {
  const names =
    "user-input turn-begin user-prompt-submit pre-model-call post-model-call pre-tool-use post-tool-use post-event pre-compact post-compact stop turn-end conversation-deleted conversations-cleared".split(
      " ",
    );
  const recorder = (seen) =>
    withHooks(
      Object.fromEntries(
        names.map((name) => [
          name,
          (ctx) => {
            seen[name] ??= Object.keys(ctx)
              .filter((key) => ctx[key] !== undefined)
              .sort();
          },
        ]),
      ),
    );
  const [real, madeUp] = [{}, {}];

  const script = [toolCall("missing"), "Done.", "Done.", "A summary."];
  const harness = await createHarness({ plugins: [recorder(real)], script });
  const { conversationId } = await harness.send("A long story. ".repeat(500));
  await harness.send("More.");
  await harness.runtime.conversations.compact(conversationId);
  await harness.runtime.conversations.delete(conversationId);
  await harness.runtime.conversations.clear();
  await harness.close();

  for (const name of names) await runHook(recorder(madeUp), name);
  expect(madeUp).toEqual(real);
});

it.each([
  ["user-input", { refusal: "Not today." }],
  ["user-prompt-submit", { refusal: "Not today." }],
  ["pre-model-call", { abortReason: "Over budget." }],
  ["pre-model-call", { reply: [{ type: "text", text: "Cached." }] }],
  ["model-text", { text: "Hel", hold: 2 }],
  ["pre-tool-use", { result: { content: "Cached." } }],
  ["tool-output", { text: "Wor", hold: 2 }],
  ["post-tool-use", { retry: true }],
])("reports what %s committed: %j", async (name, fields) => {
  const hook = ({ host }) => host.profiles.length > 0 && fields;
  const { context, failure } = await runHook({ name: "p", hooks: { [name]: hook } }, name);
  expect({ context, failure }).toMatchObject({ context: fields, failure: null });
});

it("reports what was streamed, after the hooks", async () => {
  const shout = ({ text }) => ({ text: text.toUpperCase() });
  const { streamed } = await runTurn({
    plugins: [{ name: "p", hooks: { "model-text": shout, "tool-output": shout } }],
    tools: [
      {
        name: "u",
        *execute() {
          yield* ["one ", "two"];
        },
      },
    ],
    script: [toolCall("u"), "All done."],
  });
  expect(streamed).toEqual({ text: "ALL DONE.", progress: "ONE TWO" });
});
