import { memoryStore } from "@vellumai/runtime";
import { expect, test } from "vitest";
import { sessionHttp, start, statelessHttp, stdio, until } from "./setup.fixture.js";

const ASK = "mcp__shop__ask";
const extra = [{ name: "ask" }];
const overStdio = () => stdio({ EXTRA: JSON.stringify(extra) });
const overOwnStdio = () => ({ ...overStdio(), owner: "user" });
const accept = (size) => ({ action: "accept", content: { size } });

test.each([overOwnStdio, sessionHttp, statelessHttp])(
  "each user is asked their own question, and any runtime takes the answer (%#)",
  async (serve) => {
    const [shop, store] = [await serve({ extra }), memoryStore()];
    const [first, second] = [await start({ shop }, { store }), await start({ shop }, { store })];
    const hat = await first.suspend(ASK, { about: "hat" }, { userId: "ada" });
    const coat = await first.suspend(ASK, { about: "coat" }, { userId: "bob" });
    expect(hat.data).toMatchObject({
      type: "mcp_question",
      message: "Size of hat?",
      requestedSchema: { type: "object" },
    });
    expect((await second.resolve(coat, accept("XL"))).content).toBe("coat: XL");
    expect((await first.resolve(hat, { action: "accept" })).content).toBe("hat: M");
  },
);

test.each([sessionHttp, statelessHttp])(
  "questions at the same moment reach the right users (%#)",
  async (serve) => {
    const { suspend } = await start({ shop: await serve({ extra }) });
    const users = ["ada", "bob", "cy"];
    const asked = await Promise.all(users.map((userId) => suspend(ASK, { about: userId }, { userId })));
    expect(asked.map(({ data }) => data.message)).toEqual(users.map((userId) => `Size of ${userId}?`));
  },
);

test("a question that could be another user's is put to nobody", async () => {
  const { send, call, runtime } = await start({ shop: overStdio() });
  let isWaiting = false;
  runtime.subscribe(({ type }) => void (isWaiting ||= type === "tool_output"));
  const controller = new AbortController();
  const turn = send("mcp__shop__wait", {}, { userId: "bob", signal: controller.signal });
  await until(() => isWaiting);
  expect((await call(ASK, { about: "hat" }, { userId: "ada" })).content).toMatch(/cannot tell which call/);
  controller.abort();
  expect((await turn.result).exitReason).toBe("aborted_during_tools");
});

test("one user's conversations are each asked their own question by a shared program", async () => {
  const { suspend } = await start({ shop: overStdio() });
  await suspend(ASK, { about: "hat" }, { userId: "ada" });
  expect((await suspend(ASK, { about: "coat" }, { userId: "ada" })).data.message).toBe("Size of coat?");
});

test.each([100, 60_000])(
  "a second question is not put to another user, if the first is open for %i ms",
  async (timeout) => {
    const shop = stdio({ EXTRA: JSON.stringify([{ name: "nag" }, { name: "meanwhile" }]) });
    const { suspend, call } = await start({ shop });
    await suspend("mcp__shop__nag", { timeout }, { userId: "ada" });
    expect((await call("mcp__shop__meanwhile", {}, { userId: "bob" }))?.content).toMatch(
      /cannot tell which call/,
    );
  },
);

test("an answer out of form is asked for again, and nobody is asked in a turn that is not interactive", async () => {
  const { suspend, resolve, call, runtime } = await start({ shop: await statelessHttp({ extra }) });
  const { id } = await suspend(ASK, { about: "hat" });
  const [again] = (await runtime.suspensions.resolve(id, { result: "large" }).result).suspensions;
  expect((await resolve(again, { action: "decline" })).content).toBe("hat: decline");
  expect((await call(ASK, { about: "hat" }, { isNonInteractive: true })).content).toBe("hat: cancel");
});

test("if the runtime that held the question has gone, the call fails and is not repeated", async () => {
  const [state, store] = [{ extra }, memoryStore()];
  const shop = await statelessHttp(state);
  const [first, second] = [await start({ shop }, { store }), await start({ shop }, { store })];
  const waiting = await first.suspend(ASK, { about: "hat" });
  await first.runtime.plugins.unload("mcp");
  expect((await second.resolve(waiting, accept("S"))).content).toMatch(/no longer open/);
  expect(state.calls).toBe(1);
});
