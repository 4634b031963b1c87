import { execFile } from "node:child_process";
import { describe, expect, it } from "vitest";

/** Runs a program in a process of its own, since the test runner listens for uncaught errors. */
function run(body, flags = []) {
  const program = `
    import { createRuntime } from "${new URL("../../dist/index.js", import.meta.url)}";
    import { createReadStream } from "node:fs";
    const say = (value) => console.log(JSON.stringify(value));
    const pause = () => new Promise((done) => setTimeout(done, 20));
    const call = { type: "tool_use", id: "a", name: "t", input: {} };
    const sendMessage = async (messages, { tools }) => ({
      content: [tools.length > 0 && messages.length === 1 ? call : { type: "text", text: "Done." }],
      model: "m", stopReason: "end_turn", usage: { inputTokens: 1, outputTokens: 1 },
    });
    const logs = [];
    const logger = { warn: (...line) => logs.push(line), child: () => logger };
    const start = (options) => createRuntime({ profiles: { main: { provider: { name: "p", model: "m", sendMessage } } }, logger, ...options });
    const faultOf = (runtime) => new Promise((done) => runtime.subscribe((event) => event.type === "plugin_fault" && done(event)));
    const quiet = { name: "quiet", hooks: { stop() {} } };
    ${body}`;
  return new Promise((resolve) => {
    execFile(process.execPath, [...flags, "--input-type=module", "-e", program], (error, stdout, stderr) => {
      const said = stdout
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line));
      resolve({ status: error?.code ?? 0, said, stderr });
    });
  });
}

describe.concurrent("a stray error", () => {
  it.for([[[]], [["--unhandled-rejections=strict"]]])(
    "names whoever began it, and reaches no listener of the process %j",
    async ([flags]) => {
      const { status, said } = await run(
        `for (const name of ["uncaughtException", "unhandledRejection"]) process.on(name, () => process.exit(9));
      const reject = () => void Promise.reject(new Error("Secret."));
      const throwLater = () => void setTimeout(() => { throw new Error("Secret."); }, 5);
      const plugin = (parts) => ({ plugins: [{ name: "p", ...parts }] });
      for (const options of [
        plugin({ hooks: { stop: reject } }),
        plugin({ hooks: { init: throwLater } }),
        plugin({ hooks: { "turn-end": () => void createReadStream(import.meta.url + ".none") } }),
        plugin({ hooks: { "turn-begin": () => queueMicrotask(() => { throw new Error("Secret."); }) } }),
        plugin({ hooks: { init: ({ host }) => void host.subscribe(reject) } }),
        plugin({ tools: [{ name: "t", execute: throwLater }] }),
        plugin({ tools: [{ name: "t", execute: reject }] }),
        plugin({ tools: [{ name: "t", timeoutMs: 5, execute: (_, { signal }) => new Promise(() => { signal.onabort = () => null.x; }) }] }),
      ]) {
        const runtime = await start(options);
        const [{ plugin, hook, tool, cause }, { text }] = await Promise.all([faultOf(runtime), runtime.send({ prompt: "Hi" }).result]);
        say([plugin, hook ?? tool, cause, text].join());
        await pause();
        await runtime.close();
      }
      say(JSON.stringify(logs).includes("Secret"));`,
        flags,
      );
      expect(said).toEqual([
        "p,stop,unhandled_rejection,Done.",
        "p,init,uncaught_exception,Done.",
        "p,turn-end,uncaught_exception,Done.",
        "p,turn-begin,uncaught_exception,Done.",
        "p,,unhandled_rejection,Done.",
        "p,t,uncaught_exception,Done.",
        "p,t,unhandled_rejection,Done.",
        "p,t,uncaught_exception,Done.",
        false,
      ]);
      expect(status).toBe(0);
    },
  );

  it("goes to its own runtime, and quotes nothing while a critical plugin is loaded", async () => {
    const { said } = await run(`
      const careless = { name: "p", hooks: { stop: () => void Promise.reject(new Error("Secret.")) } };
      const runtimes = [await start({ plugins: [careless] }), await start({ plugins: [careless, { ...quiet, critical: true }] })];
      for (const runtime of runtimes) {
        runtime.send({ prompt: "Hi" });
        say((await faultOf(runtime)).message);
        await runtime.close();
      }`);
    expect(said).toEqual(["Secret.", expect.stringMatching(/^it threw at /)]);
  });

  it("is left to Node if the option is off", async () => {
    const { status, stderr } = await run(`
      const plugins = [{ name: "p", hooks: { stop: () => void Promise.reject(new Error("Stray.")) } }];
      (await start({ plugins, containStrayErrors: false })).send({ prompt: "Hi" });`);
    expect([status, stderr]).toEqual([1, expect.stringContaining("Error: Stray.")]);
  });
});

describe.concurrent("any other error", () => {
  const turn =
    'const runtime = await start({ plugins: [quiet] }); await runtime.send({ prompt: "Hi" }).result;';

  it.for([
    ['Promise.reject(new Error("Mine."));', [], 1],
    ['setTimeout(() => { throw new Error("Mine."); });', [], 1],
    ['Promise.reject(new Error("Mine."));', ["--unhandled-rejections=warn"], 0],
    [
      'process.on("uncaughtException", (e) => { console.error(e); process.exit(5); }); Promise.reject(new Error("Mine."));',
      [],
      5,
    ],
  ])("is Node's to handle: %s %j", async ([code, flags, expected]) => {
    const { status, stderr } = await run(turn + code, flags);
    expect([status, stderr]).toEqual([expected, expect.stringContaining("Error: Mine.")]);
  });

  it("reaches the application, even from a socket that its own tool opened", async () => {
    const { status, said } = await run(`
      import { connect, createServer } from "node:net";
      process.on("uncaughtException", ({ message }) => { say(message); process.exit(5); });
      const server = createServer((peer) => peer.pipe(peer)).listen(0, "127.0.0.1");
      await pause();
      let socket;
      const execute = () => void (socket = connect(server.address().port, "127.0.0.1"));
      const runtime = await start({ plugins: [quiet], tools: [{ name: "t", execute }] });
      await runtime.send({ prompt: "Hi" }).result;
      socket.on("data", () => { setTimeout(() => process.exit(0), 50); throw new Error("Mine."); }).write("ping");`);
    expect([status, said]).toEqual([5, ["Mine."]]);
  });

  it("is not blamed on the hook whose broadcast the embedder was hearing", async () => {
    const { status } = await run(`
      const runtime = await start({ plugins: [{ name: "p", hooks: { stop: (ctx) => ctx.broadcast({}) } }] });
      runtime.subscribe(({ type }) => void (type === "hook_event" && Promise.reject(new Error("Mine."))));
      runtime.send({ prompt: "Hi" });`);
    expect(status).toBe(1);
  });

  it("finds nothing installed after close", async () => {
    const { said } = await run(`
      const look = () => [Object.hasOwn(process, "emit"), process.listenerCount("uncaughtException"), process.listenerCount("unhandledRejection")];
      say(look()); ${turn} await runtime.close(); say(look());`);
    expect(said).toEqual([
      [false, 0, 0],
      [false, 0, 0],
    ]);
  });
});
