const STRAY_REJECTION = /left a rejected promise unhandled/;
const STRAY_THROW = /threw where nothing could catch it/;
const STUCK = /is being restarted.*never yields/;
const FULL = /is being restarted.*out of memory/;

/** Each ends by itself within half a minute, in case nothing else ends it. */
const FOR_A_WHILE = "for (const end = Date.now() + 30_000; Date.now() < end; )";

const STRAYS = [
  ["a forgotten await", 'void (async () => { throw new Error("Oops."); })();', STRAY_REJECTION],
  ["a throw in a timer", 'setTimeout(() => { throw new Error("Oops."); });', STRAY_THROW],
  ["a stream error", 'createReadStream(new URL("absent", import.meta.url));', STRAY_THROW],
  [
    "a late write to frozen data",
    'setTimeout(() => { "use strict"; ctx.scope.context.late = 1; });',
    STRAY_THROW,
  ],
];

/**
 * The faults: in which plugin, in its hook or its tool, the code, and what is logged. The last column is what
 * the model is told, where the hook adds " Vetted." and the tool says "Ran.".
 */
export const FAULTS = [
  ...STRAYS.map(([name, code, log]) => [name, "inline", "hook", code, log, /^Ran. Vetted.$/]),
  ...STRAYS.map(([name, code, log]) => [name, "apart", "tool", code, log, /^Ran. Vetted.$/]),
  [
    "a forgotten await on the host",
    "apart",
    "hook",
    "ctx.host.store.get(1);",
    STRAY_REJECTION,
    /^Ran. Vetted.$/,
  ],
  [
    "a listener's stray error",
    "inline",
    "tool",
    "const stop = ctx.host.subscribe(() => { stop(); Promise.reject(new Error()); });",
    STRAY_REJECTION,
    /^Ran. Vetted.$/,
  ],
  ["an endless loop", "apart", "hook", `${FOR_A_WHILE};`, STUCK, /^Ran.$/],
  [
    "a slow regex",
    "apart",
    "tool",
    `${FOR_A_WHILE} /^(a+)+$/.test("a".repeat(28) + "!");`,
    STUCK,
    /timed out/,
  ],
  ["endless promises", "apart", "tool", `${FOR_A_WHILE} await null;`, STUCK, /timed out/],
  ["process.exit", "apart", "hook", "process.exit(0);", /exited with code 0/, /^Ran.$/],
  ["process.exit", "apart", "tool", "process.exit(1);", /exited with code 1/, /failed.*code 1.* Vetted.$/],
  ["a native crash", "apart", "tool", 'process.kill(process.pid, "SIGSEGV");', /SIGSEGV/, /failed.*SIGSEGV/],
  [
    "a full heap",
    "apart",
    "tool",
    "const kept = []; while (kept.length < 400) kept.push(new Array(131_072).fill(0));",
    FULL,
    /failed.*64 MB/,
  ],
  [
    "too many buffers",
    "apart",
    "tool",
    `const kept = []; ${FOR_A_WHILE} if (kept.length < 20) kept.push(Buffer.alloc(2 ** 24, 1));`,
    FULL,
    /failed.*64 MB/,
  ],
].map(([name, plugin, place, code, log, told], row) => ({
  name: `${name}, in a ${place} ${plugin === "inline" ? "in the agent's process" : "in its own process"}`,
  tool: `${plugin}_${log === STUCK && place === "tool" ? "briefly" : "act"}`,
  ...{ row, plugin, place, code, log, told },
}));

function pluginFiles(plugin, manifest) {
  const cases = FAULTS.filter((fault) => fault.plugin === plugin).map(
    ({ row, place, code }) => `if (row === ${row} && place === "${place}") { ${code} }`,
  );
  return {
    [`workspace/plugins/${plugin}/package.json`]: { name: plugin, main: "index.js", ...manifest },
    [`workspace/plugins/${plugin}/index.js`]: `
      import { createReadStream } from "node:fs";
      async function misbehave(place, row, ctx) { ${cases.join("\n")} }
      const tool = {
        defaultRiskLevel: "low",
        input_schema: { type: "object" },
        execute: ({ row }, ctx) => misbehave("tool", row, ctx).then(() => "Ran."),
      };
      export default {
        tools: [{ ...tool, name: "${plugin}_act" }, { ...tool, name: "${plugin}_briefly", timeoutMs: 1000 }],
        hooks: {
          async "post-tool-use"(ctx) {
            if (!ctx.call.name.startsWith("${plugin}")) return;
            await misbehave("hook", ctx.call.input.row, ctx);
            ctx.toolResponse.content += " Vetted.";
          },
        },
      };`,
  };
}

export const SETTINGS = { limits: { hookTimeoutMs: 2000 }, defaults: { memory: false, "tool-error": false } };

export const WORKSPACE = {
  "workspace/config.json": SETTINGS,
  ...pluginFiles("inline", { isolate: false }),
  ...pluginFiles("apart", { maxMemoryMb: 64 }),
};
