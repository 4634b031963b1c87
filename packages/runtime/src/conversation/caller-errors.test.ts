import { expect, it } from "vitest";
import { z } from "zod";
import { memoryStore } from "../index.js";
import { intercepted, never, start } from "../runtime.fixture.js";

it.each([
  ["throws", (text) => new URL(text)],
  ["never settles", never],
])("gives output_invalid when the caller's schema %s on another runtime's answer", async (_, transform) => {
  const store = memoryStore();
  const worker = await start(['"no address"'], { store });
  const dispatch = (id) => worker.runtime.work(id);
  const front = await start([], { store, dispatch, limits: { hookTimeoutMs: 20 } });
  worker.runtime.subscribe((event) => front.runtime.receive(event));

  const { error, text } = await front.ask("Where?", { output: z.string().transform(transform) });
  expect(error).toMatchObject({ code: "output_invalid" });
  expect(text).toBe('"no address"');
});

it("gives store_failed when a cancellation cannot be stored", async () => {
  const store = intercepted(memoryStore(), (name, proceed) =>
    name === "inbox.cancel" ? Promise.reject(new Error("disk full")) : proceed(),
  );
  const { runtime } = await start([], { store });
  await expect(runtime.cancel("turn")).rejects.toMatchObject({ code: "store_failed" });
});
