/** Follows each call through its promises, timers and sockets, and notes in the status file whose code is running. */
import { createHook, executionAsyncResource } from "node:async_hooks";
import { FD, NO_CALL } from "../protocol.js";
import { StatusFile } from "../status-file.js";
import type { RunMemory } from "./run-state.js";

/** A call, which owns all the code that it sets going. */
export class Owner {
  /** How many promises, timers and the like it has made. */
  resources = 0;
  run: RunMemory | undefined;
  #controller: AbortController | undefined;

  constructor(
    readonly id: number,
    readonly name: string,
    readonly runsOnce: boolean,
  ) {}

  /** Each promise refers to its owner, and a plugin that prints one must not print the run with it. */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.name;
  }

  get isOver(): boolean {
    return !running.has(this.id);
  }

  get controller(): AbortController {
    this.#controller ??= new AbortController();
    return this.#controller;
  }
}

const OWNER = Symbol("owner");
type Owned = { [OWNER]?: Owner };

export const status: StatusFile = new StatusFile(FD.status);
/** The calls under way. */
export const running = new Map<number, Owner>();
let current: Owner | undefined;
let noted = NO_CALL;

export function currentOwner(): Owner | undefined {
  return current;
}

export function ownerOf(promise: object): Owner | undefined {
  return (promise as Owned)[OWNER];
}

/** Until the next callback of the event loop. The note stays while code of no call runs, which spares a write. */
export function setOwner(owner: Owner | undefined, note: "running" | "lastStarted" = "running"): void {
  current = owner;
  if (!owner || owner.id === noted) return;
  noted = owner.id;
  status.write(note, noted);
}

export function trackOwners(): void {
  const outer: (Owner | undefined)[] = [];
  createHook({
    init(_id, _type, _trigger, resource: Owned) {
      resource[OWNER] = current;
      if (current) current.resources++;
    },
    before() {
      outer.push(current);
      setOwner((executionAsyncResource() as Owned)[OWNER]);
    },
    after() {
      const owner = outer.pop();
      if (outer.length > 0) setOwner(owner);
    },
  }).enable();
}
