/** The parent as the child sees it: values go to it and come from it, and its functions can be called. */
import { readSync, writeSync } from "node:fs";
import type { ToolDefinition, TypedSchema } from "@vellumai/plugin-api";
import { jsonSchemaOf, standardOf } from "@vellumai/runtime/stand-in";
import { type Packed, type Path, pack, type Reference, unpack } from "../codec.js";
import { applySplice } from "../histories.js";
import { freeze } from "../plain.js";
import { type Answer, FD, frameReader, NOBODY, type Outcome, type ToParent, toFrame } from "../protocol.js";
import { currentOwner } from "./owners.js";
import { type Callable, names, portableTool } from "./portable.js";

/** The functions that the parent can call, by id and by name. */
export const functions = new Map<string, Callable>();
export const histories = new Map<number, readonly unknown[]>();
/** Settles each promise that the host has given. */
export const awaited = new Map<number, (outcome: Outcome) => void>();

const lent = new WeakMap<object, number>();
const processId = Math.random().toString(36).slice(2);
let host: unknown;
let lastId = NOBODY;

export function send(message: ToParent): void {
  const frame = toFrame(message);
  try {
    for (let sent = 0; sent < frame.length; ) sent += writeSync(FD.line, frame, sent);
  } catch {
    leave();
  }
}

/** A plugin may have replaced `process.exit`, and the parent is gone or done. */
export const leave: () => never = process.exit.bind(process, 0);

export function outgoing(root: unknown, onSignal?: (signal: AbortSignal) => void): Packed {
  return pack(root, (value): Reference | undefined => {
    const id = lent.get(value);
    if (id) return { kind: "lent", id };
    if (value instanceof AbortSignal && onSignal) {
      onSignal(value);
      return { kind: "signal", reason: value.aborted ? pack(value.reason) : undefined };
    }
    const standard = "~standard" in value && standardOf(value);
    if (standard) return referToSchema(standard);
    if (typeof value !== "function") return undefined;
    const reference = {
      kind: "plugin function",
      id: `${processId}.${++lastId}`,
      name: names.get(value),
    } as const;
    functions.set(reference.id, value as Callable);
    if (reference.name) functions.set(reference.name, value as Callable);
    return reference;
  });
}

function referToSchema(standard: TypedSchema["~standard"]): Reference {
  let json: unknown;
  try {
    json = jsonSchemaOf(standard);
  } catch (thrown) {
    json = thrown;
  }
  return { kind: "schema", json: pack(json), validate: outgoing(standard.validate) };
}

export function incoming(packed: Packed, controller?: AbortController): unknown {
  return unpack(packed, (reference) => {
    if (reference.kind === "signal") return controller?.signal;
    if (reference.kind === "host function") {
      return (...args: unknown[]) => request(reference.root, reference.path, args);
    }
    if (reference.kind === "host") {
      if (reference.first) host = incoming(reference.first);
      return host;
    }
    if (reference.kind !== "history") return undefined;
    const old = histories.get(reference.id) ?? [];
    const messages = applySplice(old, reference.splice, (json) => JSON.parse(json).map(freeze));
    histories.set(reference.id, Object.freeze(messages));
    return messages;
  });
}

function request(root: number, path: Path, given: unknown[]): unknown {
  const id = ++lastId;
  const isNewTool = root === NOBODY && path.join(".") === "tools.add";
  let signal: AbortSignal | undefined;
  const args = outgoing(isNewTool ? [portableTool(given[0] as ToolDefinition, "added")] : given, (found) => {
    signal = found;
  });
  send({ type: "request", id, owner: currentOwner()?.id ?? NOBODY, root, path, args });

  const answer = readAnswer();
  if (answer) {
    const value = valueIn(answer);
    if (typeof value === "object" && value !== null) lent.set(value, id);
    return value;
  }
  const abort = (): void => send({ type: "abort", id, reason: pack(signal?.reason) });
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
  const take = frameReader<Answer>((whole) => {
    answer = whole;
  });
  while (answer === undefined) {
    const chunk = Buffer.allocUnsafe(4000);
    const size = readSync(FD.line, chunk);
    if (size === 0) leave();
    take(chunk.subarray(0, size));
  }
  return answer;
}
