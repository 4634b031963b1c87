/** The program that a plugin's process runs. */
import { Socket } from "node:net";
import { drain } from "@vellumai/runtime/stand-in";
import type { Compile } from "../../compiler.js";
import { type ImportPlan, importParts } from "../../parts.js";
import { decode, type Encoded, encode } from "../codec.js";
import { checkSize, FD, lineReader, NO_CALL, type Outcome, type ToChild } from "../protocol.js";
import { RemoteDraft } from "./draft.js";
import { currentOwner, Owner, ownerOf, running, setOwner, status, trackOwners } from "./owners.js";
import { awaited, collected, held, incoming, leave, outgoing, send } from "./parent.js";
import { type Callable, portablePlugin } from "./portable.js";
import { startWatchdog } from "./watchdog.js";

/** These come many at a time, and do no harm if they run again. */
const STREAM_HOOKS = ["load.hook.model-text", "load.hook.tool-output"];

const [name, settings = ""] = process.argv.splice(2);
const { withheld, maxBytes } = JSON.parse(settings);

startWatchdog(maxBytes);
warnOfWithheld(new Set(withheld));
process.title = `vellum-plugin ${name}`;
// A service manager signals every process. The parent ends this one, after its turns have drained.
process.on("SIGTERM", () => {});
process.stdout.on("error", () => {});
process.on("uncaughtException", (thrown) => report(false, thrown, currentOwner()));
process.on("unhandledRejection", (thrown, promise) => report(true, thrown, ownerOf(promise)));
// Each message has a callback of its own, so a call that needs no waiting ends before the next one starts.
new Socket({ fd: FD.inbox, writable: false })
  .on(
    "data",
    lineReader((line) => setImmediate(receive, line)),
  )
  .on("error", leave)
  .on("end", () => setImmediate(leave));
trackOwners();

held.set("import", async (plan: ImportPlan, shared?: Compile) => {
  const { parts, ...found } = await importParts(plan, shared);
  return parts?.instrument
    ? { ...found, hasInstrument: true }
    : { ...found, parts: parts && portablePlugin(parts) };
});

function receive(line: string): void {
  const message: ToChild = JSON.parse(line);
  if (message.type === "call") start(message);
  else if (message.type === "ping") send({ type: "pong" });
  else if (message.type === "settle") awaited.get(message.id)?.(message.outcome);
  else if (message.type === "forget") held.delete(message.id);
  else {
    const owner = running.get(message.id);
    running.delete(message.id);
    setOwner(owner);
    owner?.controller.abort(decode(message.reason));
  }
}

/** Makes no promise of its own unless the function gives one, so it can tell if the call left any work behind. */
function start({ id, address, args, writable }: ToChild & { type: "call" }): void {
  status.write("lastStarted", id);
  if (status.read("isRetired")) return;
  const owner = new Owner(id, address.name ?? "");
  running.set(id, owner);
  setOwner(owner);
  let lingers = true;
  const settle = (outcome: () => Outcome): void => {
    const canWait = STREAM_HOOKS.includes(owner.name);
    running.delete(id);
    if (lingers) collected.register(owner, id);
    try {
      send({ type: "settle", id, outcome: outcome(), lingers }, canWait);
    } catch (thrown) {
      send({ type: "settle", id, outcome: { thrown: encodeThrown(thrown) }, lingers });
    }
  };
  const fail = (thrown: unknown): void => settle(() => ({ thrown: encodeThrown(thrown) }));

  try {
    const given = incoming(args, owner);
    const work = (held.get(address.id ?? "") ?? held.get(owner.name)) as Callable | undefined;
    if (!work) throw new Error("The plugin no longer has it since its process was replaced.");
    const draft = writable && new RemoteDraft(owner, given as Record<string, unknown>, writable);
    const returned = draft ? work(draft.context) : work(...(given as unknown[]));
    const succeed = (value: unknown): void => {
      const show = (text: string): void => Object((given as unknown[])[1]).onOutput?.(text);
      const output = draft ? value : drain(value, show, owner);
      lingers ||= output instanceof Promise;
      if (output instanceof Promise) output.then(succeed, fail);
      else settle(() => ({ value: outgoing(draft ? draft.edits(value) : value) }));
    };
    const isPromise = typeof Object(returned).then === "function";
    lingers = owner.resources > Number(isPromise);
    if (isPromise) Promise.resolve(returned).then(succeed, fail);
    else succeed(returned);
  } catch (thrown) {
    fail(thrown);
  }
}

function report(isRejection: boolean, thrown: unknown, owner: Owner | undefined): void {
  send({ type: "fault", owner: owner?.id ?? NO_CALL, isRejection, thrown: encodeThrown(thrown) });
}

function encodeThrown(thrown: unknown): Encoded {
  try {
    const encoded = encode(thrown);
    checkSize(JSON.stringify(encoded));
    return encoded;
  } catch {
    return encode(new Error("an unprintable value was thrown"));
  }
}

/** Without this, a plugin that needs a key would fail with no hint of why. */
function warnOfWithheld(names: Set<unknown>): void {
  if (names.size === 0) return;
  process.env = new Proxy(process.env, {
    get(env, key: string) {
      if (names.delete(key) && !(key in env)) {
        console.warn(
          `Plugin "${name}" was not given ${key}. To pass it, add "env": ["${key}"] to its package.json, and to its grant if it is sandboxed.`,
        );
      }
      return env[key];
    },
    set: (env, key, value) => Reflect.set(env, key, value),
  });
}
