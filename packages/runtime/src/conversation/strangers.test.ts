import { expect, test } from "vitest";
import { never, plugin, start } from "../runtime.fixture.js";

test("a message to another user's conversation is refused before any hook sees it", async () => {
  const senders = [];
  const plugins = [plugin("p", { "user-input": (ctx) => void senders.push(ctx.userId) })];
  const { ask } = await start(() => "ok", { plugins });
  await ask("Hi", { userId: "owner" });
  await expect(ask("Hi", { userId: "stranger" })).rejects.toMatchObject({ code: "conversation_forbidden" });
  expect(senders).toEqual(["owner"]);
});

test("repeats of one idempotency key cannot pile up without limit", async () => {
  const { runtime } = await start(never, { limits: { maxQueuedMessages: 2 } });
  const repeat = () => runtime.send({ conversationId: "c", prompt: "Hi", idempotencyKey: "k" }).accepted;
  for (const _ of [1, 2, 3]) await repeat();
  await expect(repeat()).rejects.toMatchObject({ code: "inbox_full" });
});
