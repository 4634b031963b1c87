import { scriptedProvider } from "@vellumai/testing";
import { expect, test } from "vitest";
import { createRuntime } from "../index.js";

test("a plugin that names the types it wants hears only those", async () => {
  const heard = [];
  const init = ({ host }) =>
    void host.subscribe(({ type }) => heard.push(type), { types: ["turn_started", "turn_completed"] });
  const runtime = await createRuntime({
    profiles: { main: { provider: scriptedProvider(["Hello there."]) } },
    plugins: [{ name: "p", hooks: { init } }],
  });
  await runtime.send({ prompt: "Hi." }).result;
  await runtime.close();
  expect(heard).toEqual(["turn_started", "turn_completed"]);
});
