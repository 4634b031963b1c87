import { mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { HOOK_NAMES } from "@vellumai/runtime/internal";
import { createHarness, toolCall } from "@vellumai/testing";
import { loadPlugins } from "../index.js";
import { plugin, write } from "../workspace.fixture.js";

const ENTRY = `
import { appendFileSync, readFileSync } from "node:fs";
import * as api from "@vellumai/plugin-api";
import { z } from "zod";
const file = (name) => new URL(name, import.meta.url);
const state = {};
const note = (value) => appendFileSync(file("notes"), JSON.stringify(value) + "\\n");
note.file = file("notes");
const play = (name) => (...args) => {
  const source = JSON.parse(readFileSync(file("strings"), "utf8"))[name];
  return source && (0, eval)(source)(...args, { api, z, state, note });
};
export default {
  hooks: Object.fromEntries(${JSON.stringify(HOOK_NAMES)}.map((name) => [name, play(name)])),
  tools: [
    { name: "act", input_schema: { type: "object" }, idempotent: true, execute: play("act") },
    { name: "once", input_schema: { type: "object" }, execute: play("once") },
    { name: "hidden", description: "Finds gold.", deferred: true, execute: () => "Gold." },
    {
      name: "typed",
      input_schema: z.object({ url: z.string().transform((url) => new URL(url)), n: z.number().min(1).default(3), at: z.coerce.date().optional() }),
      needsApproval: (...args) => play("needsApproval")(...args) ?? false,
      execute: play("typed"),
    },
  ],
};`;

/** A method's source is no expression by itself. */
const asExpression = (source) =>
  /^(async )?(\(|\w+ =>)/.test(source) ? source : `Object.values({ ${source} })[0]`;

/** The model calls `act` if told "act", a tool if told "call NAME JSON", and otherwise repeats what it was last sent. */
function obey({ messages }) {
  const last = messages.at(-1).content.at(-1);
  const [, name, input] = /^call (\w+) (.*)/.exec(last.text) ?? [];
  if (name) return toolCall(name, JSON.parse(input));
  return last.text === "act" ? toolCall("act") : `Heard: ${last.text ?? last.content}`;
}

/**
 * A plugin from files, in a real runtime, whose hooks and tools run the functions last given to `pull`. Those
 * are sent as source, so they can use only their arguments, the last of which is `{ api, z, state, note }`.
 */
export async function puppet({ isolate = true, manifest = {}, strings = {}, plugins = [], ...options } = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "puppet-")));
  const own = join(dir, "plugins/puppet");
  const pull = (functions) =>
    write(own, {
      notes: "",
      strings: JSON.stringify(functions, (key, value) => (key ? asExpression(String(value)) : value)),
    });
  write(
    dir,
    plugin("puppet", { "index.js": ENTRY, "config.json": '{ "a": 1 }' }, { main: "index.js", ...manifest }),
  );
  pull(strings);
  const loaded = await loadPlugins(dir, { isolate });
  if (loaded.problems.length > 0) throw new Error(JSON.stringify(loaded.problems));
  const harness = await createHarness({ script: obey, plugins: [...loaded.plugins, ...plugins], ...options });
  let count = 0;
  return {
    harness,
    pull,
    plugin: loaded.plugins[0],
    send: (prompt, more = {}) => harness.send(prompt, { conversationId: `c${++count}`, ...more }),
    notes: () =>
      readFileSync(join(own, "notes"), "utf8")
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
    close: () => harness.close().finally(() => rmSync(dir, { recursive: true, force: true })),
  };
}

export const ofType = (events, type) => events.filter((event) => event.type === type);
