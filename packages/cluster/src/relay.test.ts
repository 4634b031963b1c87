import { setImmediate as nextTick } from "node:timers/promises";
import { expect, test } from "vitest";
import { Publisher } from "./publisher.js";
import { Receiver } from "./receiver.js";

test("after a lost batch, a reply's deltas stop until the next reply", async () => {
  const ignore = () => {};
  const heard = [];
  const receiver = new Receiver(
    { receive: (event) => heard.push(event.text ?? event.type) },
    "another",
    ignore,
  );
  const notify = async (frames) => {
    if (frames.join().includes("not ")) throw new Error("The connection was reset.");
    for (const frame of frames) receiver.hear(frame);
  };
  const publisher = new Publisher({ notify }, ignore);
  for (const step of ["turn_started", "Do ", "not ", "pay.", "message", "Done."]) {
    const event = /^\w+_\w+$|^message$/.test(step) ? { type: step } : { type: "text_delta", text: step };
    publisher.add({ ...event, runId: "r" });
    await publisher.flush();
  }
  await nextTick();
  expect(heard).toEqual(["turn_started", "Do ", "message", "Done."]);
});
