/** Follows each call through its promises, timers and sockets, and notes on the slate whose code is running. */
import { createHook, executionAsyncResource } from "node:async_hooks";
import { FD, NOBODY, type Owner } from "../protocol.js";
import { Slate } from "../slate.js";

const OWNER = Symbol("owner");
type Owned = { [OWNER]?: Owner };

export const slate: Slate = new Slate(FD.slate);
let current: Owner | undefined;

export function currentOwner(): Owner | undefined {
  return current;
}

export function ownerOf(promise: object): Owner | undefined {
  return (promise as Owned)[OWNER];
}

/** Until the next callback of the event loop. */
export function become(owner: Owner | undefined): void {
  if (owner === current) return;
  current = owner;
  slate.write("owner", owner?.id ?? NOBODY);
}

export function followOwners(): void {
  const outer: (Owner | undefined)[] = [];
  createHook({
    init(_id, _type, _trigger, resource: Owned) {
      resource[OWNER] = current;
    },
    before() {
      outer.push(current);
      become((executionAsyncResource() as Owned)[OWNER]);
    },
    after() {
      const owner = outer.pop();
      if (outer.length > 0) become(owner);
    },
  }).enable();
}
