import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createRuntime } from "@vellumai/runtime";
import { scriptedProvider, toolCall } from "@vellumai/testing";
import { onTestFinished } from "vitest";
import skills from "./index.js";

export const skillFile = (name, body = `How to ${name}.`, more = "") =>
  `---\nname: ${name}\ndescription: Use it to ${name}.\n${more}---\n${body}\n`;

export function folderWith(files) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "skills-")));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content);
  }
  return dir;
}

/** A runtime whose model makes the one call that it is told to. */
export async function start(folders, { plugins = [], from = [], ...options } = {}) {
  let next: unknown;
  const provider = scriptedProvider(() => {
    const reply = next ?? "Done.";
    next = undefined;
    return reply;
  });
  const runtime = await createRuntime({
    profiles: { main: { provider, maxInputTokens: 200_000 } },
    plugins: [skills({ folders, plugins: from }), ...plugins],
    ...options,
  });
  onTestFinished(() => runtime.close());
  const events = [];
  runtime.subscribe((event) => void events.push(event));
  /** Gives the request that the model got last. */
  const say = async (prompt = "Go.", conversationId = "c") => {
    await runtime.send({ conversationId, prompt }).result;
    return provider.requests.at(-1);
  };
  const call = async (name, input) => {
    next = toolCall(name, input);
    await say();
    return events.findLast(({ type }) => type === "tool_result")?.result;
  };
  return { runtime, provider, events, say, call };
}
