/** The program that a plugin's process runs. */
import { Socket } from "node:net";
import { types } from "node:util";
import { importParts, type Recipe } from "../../parts.js";
import { pack, unpack } from "../codec.js";
import { FD, frameReader, type Owner, type StrayCause, type ToChild } from "../protocol.js";
import { become, currentOwner, followOwners, ownerOf, slate } from "./owners.js";
import { awaited, functions, histories, incoming, leave, outgoing, send } from "./parent.js";
import { portablePlugin } from "./portable.js";
import { startWatchdog } from "./watchdog.js";

const [name, settings = ""] = process.argv.splice(2);
const { withheld, ...limits } = JSON.parse(settings);
const running = new Map<number, { owner: Owner; controller: AbortController }>();

startWatchdog(limits);
warnOfWithheld(new Set(withheld));
process.title = `vellum-plugin ${name}`;
// A service manager signals every process. The parent ends this one, after its turns have drained.
process.on("SIGTERM", () => {});
process.stdout.on("error", () => {});
process.on("uncaughtException", (thrown) => report("uncaught_exception", thrown, currentOwner()));
process.on("unhandledRejection", (thrown, promise) =>
  report("unhandled_rejection", thrown, ownerOf(promise)),
);
new Socket({ fd: FD.inbox, writable: false })
  .on("data", frameReader(receive))
  .on("error", leave)
  .on("end", leave);
followOwners();

functions.set("load", async (recipe: Recipe) => {
  const { parts, ...found } = await importParts(recipe);
  if (parts?.instrument) return { ...found, cannotCross: "it has an instrument" };
  return { ...found, parts: parts && portablePlugin(parts) };
});

function receive(message: ToChild): void {
  become(undefined);
  if (message.type === "call") void run(message);
  else if (message.type === "ping") send({ type: "pong" });
  else if (message.type === "settle") awaited.get(message.id)?.(message.outcome);
  else if (message.type === "abort") {
    const call = running.get(message.id);
    running.delete(message.id);
    become(call?.owner);
    call?.controller.abort(unpack(message.reason));
  } else {
    for (const id of message.histories) histories.delete(id);
    for (const id of message.functions) functions.delete(id);
  }
}

async function run({ owner, address, args }: ToChild & { type: "call" }): Promise<void> {
  const { id } = owner;
  const controller = new AbortController();
  running.set(id, { owner, controller });
  slate.write("lastStarted", id);
  become(owner);
  try {
    const given = incoming(args, controller) as unknown[];
    const work = functions.get(address.id ?? "") ?? functions.get(address.name ?? "");
    if (!work) throw new Error("The plugin no longer has it since its process was replaced.");
    let value = await work(...given);
    const iterator = types.isGeneratorObject(value) ? value : Object(value)[Symbol.asyncIterator]?.();
    if (iterator) value = await stream(id, iterator);
    send({ type: "settle", id, outcome: { value: outgoing(value) } });
  } catch (thrown) {
    send({ type: "settle", id, outcome: { thrown: packThrown(thrown) } });
  }
  running.delete(id);
}

/** Sends a generator's items until it ends or is given up on, and gives what it returns. */
async function stream(id: number, iterator: AsyncIterator<unknown>): Promise<unknown> {
  send({ type: "stream", id });
  while (running.has(id)) {
    const { done, value } = await iterator.next();
    if (done) return value;
    send({ type: "item", id, value: outgoing(value) });
  }
  return void (await iterator.return?.());
}

function report(cause: StrayCause, thrown: unknown, owner: Owner | undefined): void {
  send({ type: "fault", entrant: owner?.entrant ?? {}, cause, thrown: packThrown(thrown) });
}

function packThrown(thrown: unknown): ReturnType<typeof pack> {
  try {
    return pack(thrown);
  } catch {
    return pack(new Error("an unprintable value was thrown"));
  }
}

/** Without this, a plugin that needs a key would fail with no hint of why. */
function warnOfWithheld(names: Set<unknown>): void {
  if (names.size === 0) return;
  process.env = new Proxy(process.env, {
    get(env, key: string) {
      if (names.delete(key)) {
        console.warn(
          `Plugin "${name}" was not given ${key}. To pass it, add "env": ["${key}"] to its package.json.`,
        );
      }
      return env[key];
    },
    set: (env, key, value) => Reflect.set(env, key, value),
  });
}
