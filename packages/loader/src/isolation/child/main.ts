/** The program that a plugin's process runs. */
import { Socket } from "node:net";
import { getPriority, setPriority } from "node:os";
import { drain } from "@vellumai/runtime/stand-in";
import type { Compile } from "../../compiler.js";
import { type ImportPlan, importParts } from "../../parts.js";
import { decode, type Encoded, encode } from "../codec.js";
import { checkSize, FD, lineReader, NO_CALL, type Outcome, type ToChild } from "../protocol.js";
import { endLoading, watchCollections } from "./collections.js";
import { RemoteDraft } from "./draft.js";
import { currentOwner, Owner, ownerOf, running, setOwner, status, trackOwners } from "./owners.js";
import { awaited, collected, held, incoming, leave, outgoing, send, setBatching } from "./parent.js";
import { type Callable, portablePlugin } from "./portable.js";
import { enterRun, noteUse } from "./run-state.js";
import { reportChanges, watchVariables } from "./variables.js";
import { startWatchdog } from "./watchdog.js";

/** These come many at a time, and do no harm if they run again. */
const STREAM_HOOKS = ["load.hook.model-text", "load.hook.tool-output"];
/** Unwinds the code that called `process.exit`, where the process has to stay for a while. */
const EXITING = new Error("The plugin's process is exiting.");
const inbox: string[] = [];
let isExiting = false;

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
process.exit = exit;
listen();
trackOwners();
watchCollections(noteUse);

held.set("import", async (plan: ImportPlan, shared?: Compile) => {
  const { parts, ...found } = await importParts(plan, shared);
  return parts?.instrument
    ? { ...found, hasInstrument: true }
    : { ...found, parts: parts && portablePlugin(parts) };
});

function listen(): void {
  const buffer = Buffer.allocUnsafe(2 ** 16);
  const take = lineReader((line) => inbox.push(line));
  const callback = (size: number): boolean => {
    take(buffer.subarray(0, size));
    receiveAll();
    return true;
  };
  const options = { fd: FD.inbox, writable: false, onread: { buffer, callback } };
  new Socket(options).on("error", () => leave()).on("end", () => setImmediate(leave));
}

/** Lets promises run after a message that may have left any, so a call that needs no waiting ends before the next starts. */
function receiveAll(): void {
  setBatching(true);
  let isClear = true;
  while (isClear && inbox.length > 0) {
    const message: ToChild = JSON.parse(inbox.shift() as string);
    const owner = message.type === "call" ? start(message) : void receive(message);
    isClear = owner?.resources === 0;
  }
  setOwner(undefined);
  if (isClear && inbox.length === 0) setBatching(false);
  else setImmediate(receiveAll);
}

function receive(message: Exclude<ToChild, { type: "call" }>): void {
  if (message.type === "lower-priority") setPriority(Math.max(getPriority(), 10));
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
function start({ id, address, args, writable, state }: ToChild & { type: "call" }): Owner | undefined {
  if (isExiting) return undefined;
  const owner = new Owner(id, address.name ?? "", address.runsOnce === true);
  setOwner(owner, "lastStarted");
  if (status.read("isRetired")) return undefined;
  running.set(id, owner);
  let toolId: string | undefined;
  let lingers = true;
  const settle = (outcome: () => Outcome): void => {
    const canWait = STREAM_HOOKS.includes(owner.name);
    const state = running.delete(id) ? owner.run?.save(toolId) : undefined;
    if (owner.name !== "load.hook.init") reportChanges();
    else {
      endLoading();
      watchVariables();
    }
    if (lingers) collected.register(owner, id);
    try {
      send({ type: "settle", id, outcome: outcome(), lingers, state }, canWait);
    } catch (thrown) {
      send({ type: "settle", id, outcome: { thrown: encodeThrown(thrown) }, lingers, state });
    }
  };
  const fail = (thrown: unknown): void => settle(() => ({ thrown: encodeThrown(thrown) }));

  try {
    const given = incoming(args, owner);
    const { scope, toolUseId, call } = Object(writable ? given : (given as unknown[])[1]);
    toolId = toolUseId ?? call?.id;
    if (scope) owner.run = enterRun(scope, toolId, state);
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
  return owner;
}

/** The process takes no more calls, but stays for others' tools that have started and cannot run again. */
function exit(code: number | string | null | undefined = process.exitCode): never {
  const owner = currentOwner();
  if (!isExiting || owner?.runsOnce)
    send({ type: "exit", owner: owner?.id ?? NO_CALL, code: Number(code ?? 0) });
  isExiting = true;
  running.delete(owner?.id ?? NO_CALL);
  if ([...running.values()].some(({ runsOnce }) => runsOnce)) throw EXITING;
  return leave(code);
}

function report(isRejection: boolean, thrown: unknown, owner: Owner | undefined): void {
  if (thrown === EXITING) return;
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
