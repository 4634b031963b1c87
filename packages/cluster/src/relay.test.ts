import { setImmediate as nextTick } from "node:timers/promises";
import { expect, test } from "vitest";
import { Inlet } from "./inlet.js";
import { Outlet } from "./outlet.js";

test("after a lost batch, a reply's deltas stop until the next reply", async () => {
  const ignore = () => {};
  const heard = [];
  const inlet = new Inlet(
    { receive: (event) => heard.push(event.text ?? event.type) },
    new Outlet({}, ignore),
    ignore,
  );
  const notify = async (frames) => {
    if (frames.join().includes("not ")) throw new Error("The connection was reset.");
    for (const frame of frames) inlet.hear(frame);
  };
  const outlet = new Outlet({ notify }, ignore);
  for (const step of ["turn_started", "Do ", "not ", "pay.", "message", "Done."]) {
    const event = /^\w+_\w+$|^message$/.test(step) ? { type: step } : { type: "text_delta", text: step };
    outlet.add({ ...event, runId: "r" });
    await outlet.flush();
  }
  await nextTick();
  expect(heard).toEqual(["turn_started", "Do ", "message", "Done."]);
});
