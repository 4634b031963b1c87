/** The parent as the child sees it: values go to it and come from it, and its functions can be called. */
import { readSync, writeSync } from "node:fs";
import type { ToolDefinition, TypedSchema } from "@vellumai/plugin-api";
import { jsonSchemaOf, standardOf } from "@vellumai/runtime/stand-in";
import { decode, type Encoded, encode, type Tag } from "../codec.js";
import { applySplice } from "../histories.js";
import { freeze } from "../plain.js";
import type { Answer, Outcome, ToParent, Wait } from "../protocol.js";
import { checkSize, FD, lineReader, NO_CALL, toLine } from "../protocol.js";
import { currentOwner, type Owner } from "./owners.js";
import { addresses, type Callable, named, Parsed, portableTool } from "./portable.js";

/** Stands for a field of a hook that the parent sends only if asked. */
export const UNSENT: unique symbol = Symbol("unsent");
/** What the parent can refer to: this side's functions by id and by name, and its own histories and scopes. */
export const held = new Map<number | string, unknown>();
/** Settles each promise that the host has given. */
export const awaited = new Map<number, (outcome: Outcome) => void>();
/** Tells the parent when a call's last promise or timer, or one of the host's functions, is gone. */
export const collected = new FinalizationRegistry<number>((id) => send({ type: "forget", id }, true));

const BATCH_MS = 10;
const lent = new WeakMap<object, number>();
const processId = Math.random().toString(36).slice(2);
let lastId = 0;
let listeners = 0;
let isBatching = false;
let batch = "";
let batchedAt = 0;

/** A message that `canWait` shares a write with those that follow it, and is lost if one of them ends the process. */
export function send(message: ToParent, canWait = false): void {
  const line = toLine(message);
  checkSize(line);
  if (!batch) batchedAt = performance.now();
  if (!batch && canWait && !isBatching) setImmediate(flush);
  batch += line;
  if (!canWait || performance.now() - batchedAt > BATCH_MS) flush();
}

/** While it is on, more of the parent's messages are about to be read, and their answers can share a write. */
export function setBatching(isOn: boolean): void {
  isBatching = isOn;
  if (!isOn) flush();
}

function flush(): void {
  const bytes = Buffer.from(batch);
  batch = "";
  try {
    for (let sent = 0; sent < bytes.length; ) sent += writeSync(FD.outbox, bytes, sent);
  } catch {
    leave();
  }
}

/** Node's own, which is later replaced. */
export const leave: typeof process.exit = process.exit.bind(process);

export function outgoing(root: unknown, onSignal?: (signal: AbortSignal) => void): Encoded {
  return encode(root, (value): Tag | undefined => {
    const id = lent.get(value);
    if (id) return { $: "lent", id };
    if (value instanceof AbortSignal && onSignal) {
      onSignal(value);
      return value.aborted ? { $: "signal", reason: encode(value.reason) } : { $: "signal" };
    }
    if (value instanceof Parsed) return { $: "parsed", value: encode(value.value), source: value.source };
    const standard = "~standard" in value && standardOf(value);
    if (standard) return referToSchema(standard);
    if (typeof value !== "function") return undefined;
    const address = { ...addresses.get(value), id: `${processId}x${++lastId}` };
    held.set(address.id, value);
    if (address.name) held.set(address.name, value);
    return { $: "function", ...address };
  });
}

function referToSchema(standard: TypedSchema["~standard"]): Tag {
  let json: unknown;
  try {
    json = jsonSchemaOf(standard);
  } catch (thrown) {
    json = thrown;
  }
  return { $: "schema", json: encode(json), validate: outgoing(standard.validate) };
}

export function incoming(encoded: Encoded, owner?: Owner): unknown {
  return decode(encoded, (tag) => {
    if (tag.$ === "unsent") return UNSENT;
    if (tag.$ === "parsed") return new Parsed(decode(tag.value), tag.source);
    if (tag.$ === "signal") return owner?.controller.signal;
    if (tag.$ === "function") return hostFunction(tag);
    if ("first" in tag) held.set(tag.id, incoming(tag.first));
    if (tag.$ === "history") {
      for (const piece of tag.splice) freeze(piece.added);
      held.set(tag.id, Object.freeze(applySplice((held.get(tag.id) ?? []) as unknown[], tag.splice)));
    }
    return held.get(tag.id);
  });
}

function hostFunction({ id, name, wait }: Tag): Callable {
  const call: Callable = (...args) => {
    if (name === "tools.add") args[0] = portableTool(args[0] as ToolDefinition, "added");
    if (name === "subscribe") args[0] = portableListener(args[0]);
    return request(id, args, wait);
  };
  const work: Callable = wait === "promise" ? async (...args) => await call(...args) : call;
  collected.register(work, id);
  return work;
}

/** The next process's `init` makes the same listeners in the same order. */
function portableListener(listener: unknown): unknown {
  const owner = currentOwner();
  const isInInit = owner?.name === "load.hook.init" && !owner.isOver;
  if (!isInInit || typeof listener !== "function") return listener;
  return named({ name: `init.listener.${++listeners}` }, (event) => listener(event));
}

export function request(target: number | string, given: unknown[], wait: Wait): unknown {
  const id = ++lastId;
  let signal: AbortSignal | undefined;
  const args = outgoing(given, (found) => {
    signal = found;
  });
  send({ type: "request", id, owner: currentOwner()?.id ?? NO_CALL, target, args, wait });
  if (wait === "none") return undefined;

  const answer = wait === "block" && readAnswer();
  if (answer) {
    const value = valueIn(answer);
    if (typeof target === "number" && typeof value === "object" && value !== null) lent.set(value, id);
    return value;
  }
  const abort = (): void => send({ type: "abort", id, reason: encode(signal?.reason) });
  signal?.addEventListener("abort", abort);
  return new Promise<Outcome>((resolve) => awaited.set(id, resolve)).then((outcome) => {
    awaited.delete(id);
    signal?.removeEventListener("abort", abort);
    return valueIn(outcome);
  });
}

function valueIn(outcome: Outcome): unknown {
  if ("value" in outcome) return incoming(outcome.value);
  const thrown = incoming(outcome.thrown);
  // The host's own frames mean nothing here; the line that called it does.
  if (thrown instanceof Error && !Object.isFrozen(thrown)) Error.captureStackTrace(thrown, request);
  throw thrown;
}

function readAnswer(): Answer {
  let answer: Answer | undefined;
  const take = lineReader((line) => {
    answer = JSON.parse(line);
  });
  while (answer === undefined) {
    const chunk = Buffer.allocUnsafe(4000);
    const size = readSync(FD.outbox, chunk);
    if (size === 0) leave();
    take(chunk.subarray(0, size));
  }
  return answer;
}
