import { once } from "node:events";
import { setImmediate as afterIo } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { chatEvents, sse, startProvider } from "./server.fixture.js";
import { MANY_REPLIES, READ_EVERY_MS } from "./transport/paced-reads.js";

const word = (content) => sse(chatEvents([{ content }]).slice(0, 1));
const END = sse(chatEvents([]));

async function until(isDone) {
  while (!isDone()) await afterIo();
}

/** Starts replies whose events the test writes, and stops the clock that paces their reads. */
async function startReplies(count) {
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  onTestFinished(() => void vi.runOnlyPendingTimers().useRealTimers());
  const responses = [];
  const begin = (response) =>
    responses.push(response.writeHead(200, { "content-type": "text/event-stream" }));
  const { send } = await startProvider("openai-compatible/x", Array(count).fill(begin));
  const replies = [];
  for (let index = 0; index < count; index++) {
    const [heard, events] = [[], []];
    const onEvent = (event) => {
      events.push(event);
      if (event.text) heard.push(event.text);
    };
    const result = send(undefined, { onEvent });
    await until(() => responses[index]);
    responses[index].write(": ping\n\n");
    await until(() => events.length > 0);
    replies.push({ heard, result, response: responses[index] });
  }
  async function write({ response }, text) {
    await new Promise((written) => response.write(text, written));
    for (let turn = 0; turn < 5; turn++) await afterIo();
  }
  async function finish() {
    const closed = replies.map(({ response }) => response.destroyed || once(response.end(END), "close"));
    await Promise.all(closed);
    vi.advanceTimersByTime(READ_EVERY_MS);
    return Promise.all(replies.map(({ result }) => result));
  }
  return { replies, write, finish };
}

test.each([
  [MANY_REPLIES - 1, ["One ", "two ", "three"], ["One ", "two ", "three"]],
  [MANY_REPLIES, ["One "], ["One ", "two three"]],
])("of %i replies at once, one shows %j at once and %j a moment later", async (count, atOnce, later) => {
  const { replies, write, finish } = await startReplies(count);
  for (const text of ["One ", "two ", "three"]) await write(replies[0], word(text));
  expect(replies[0].heard).toEqual(atOnce);
  const [reply] = await finish();
  expect(replies[0].heard).toEqual(later);
  expect(reply.content).toEqual([{ type: "text", text: "One two three" }]);
});

test.each(["destroy", "resetAndDestroy"])(
  "a reply that ended unread survives the server's %s",
  async (close) => {
    const { replies, write, finish } = await startReplies(MANY_REPLIES);
    await write(replies[0], word("One "));
    await write(replies[0], word("two") + END);
    replies[0].response.socket[close]();
    await once(replies[0].response, "close");
    const [reply] = await finish();
    expect(reply.content).toEqual([{ type: "text", text: "One two" }]);
  },
);
