import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, dirname, join } from "node:path";
import { json } from "node:stream/consumers";
import { promisify } from "node:util";
import { root } from "../workspace.mjs";

/** Runs a program without the settings that `npm run` passes down, and gives its output. */
export async function exec(cwd, [program, ...args], env = {}) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^npm_(package|lifecycle|config_local|config_loglevel)/.test(name),
  );
  const options = {
    cwd,
    env: { ...Object.fromEntries(inherited), ...env },
    timeout: 480_000,
    maxBuffer: 1e8,
  };
  const running = promisify(execFile)(program, args, options);
  running.child.stdin.end();
  const { stdout } = await running.catch((error) => {
    throw new Error(`In ${cwd}: ${error.message}\n${error.stdout}`);
  });
  return stdout;
}

export async function listen(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1").unref();
  await once(server, "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

/** Speaks OpenAI's streaming protocol, and replies with the system prompt that it was sent. */
export function echoModel() {
  return listen(async (request, response) => {
    const { content } = (await json(request)).messages[0];
    const chunk = { choices: [{ index: 0, delta: { content }, finish_reason: "stop" }] };
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
  });
}

/**
 * Does what the docs tell a new user to, in a folder where the packages are installed. `specifier` gives
 * the name that a package is imported by there.
 */
export async function actAsNewUser(dir, { specifier, nodes, env }) {
  writeFileSync(
    join(dir, "app.mts"),
    `import { createAgent } from "${specifier("agent")}";
import type { Plugin } from "${specifier("plugin-api")}";
import permissions from "${specifier("plugin-permissions")}";
import { scriptedProvider } from "${specifier("testing")}";

const plugin: Plugin = {
  name: "mine",
  hooks: {
    "pre-model-call": (ctx) => {
      ctx.systemPrompt = "From my plugin.";
      // @ts-expect-error: the types are real ones
      ctx.model = "other";
    },
  },
};
const provider = scriptedProvider((request) => String(request.systemPrompt));
const agent = await createAgent({ profiles: { main: { provider } }, plugins: [plugin] });
console.log(permissions().name, (await agent.send({ prompt: "Hello." }).result).text);
await agent.close();
`,
  );
  const types = ["--types", "node", "--typeRoots", join(root, "node_modules/@types"), "--skipLibCheck"];
  const tsc = [join(root, "node_modules/.bin/tsc"), ...types];
  await exec(dir, [...tsc, "--strict", "--module", "nodenext", "app.mts"]);

  const command = [join(dir, "node_modules/.bin/vellum-agent")];
  const model = ["--model", "openai-compatible/echo", "--base-url", await echoModel()];
  for (const [index, node] of nodes.entries()) {
    const name = `greeter-${index}`;
    const plugin = join(dir, name);
    const PATH = dirname(node) + delimiter + process.env.PATH;
    const run = (cwd, args) =>
      exec(cwd, args, { ...env, PATH, VELLUM_WORKSPACE_DIR: join(dir, `workspace-${index}`) });

    assert.match(await run(dir, ["node", "app.mjs"]), /^permissions From my plugin\./);
    await run(dir, [...command, "plugin", "new", name]);
    assert.match(await run(plugin, ["npm", "test"]), /pass 4/);
    await run(plugin, ["npm", "install"]);
    await run(plugin, tsc);
    await run(dir, [...command, "plugin", "check", plugin]);
    assert.match(
      await run(dir, [...command, "run", ...model, "--plugin", plugin, "Hello."]),
      /Keep your answers short/,
    );
    console.log(`  works on Node ${(await run(dir, ["node", "--version"])).trim()}`);
  }
}
