// A listener hears every event of a run in this process, in order. Another process's events may be lost on the way.
import type { RuntimeEvent, StoredEvent } from "@vellumai/plugin-api";
import { storedForm } from "./entries.js";

const KEY = Symbol.for("@vellumai/runtime.relayedEvents");
const shared = globalThis as { [KEY]?: WeakSet<RuntimeEvent> };
shared[KEY] ??= new WeakSet();

/** Those that came from another process. Every installed copy of this package has the same set. */
export const relayedEvents: WeakSet<RuntimeEvent> = shared[KEY];

/** An announced event as a read of the log would give it. */
export function asLogged({ tenantId: _, ...event }: StoredEvent): StoredEvent {
  return storedForm(event) as StoredEvent;
}
