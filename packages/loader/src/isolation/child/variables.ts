/** Notices which of a plugin's variables have changed since `init`, so that their loss can be reported. */
import { isPlain } from "../plain.js";
import type { Loss } from "../protocol.js";
import { classNames, collections, variables } from "./collections.js";
import { send } from "./parent.js";
import { runTables } from "./run-state.js";

/** Only so much of each value is compared. */
const MAX_PARTS = 200;

type Outline = { parts: unknown[]; loss?: Loss };

const watched = new Set<{ name: string; read: () => unknown; first: unknown[]; loss?: Loss }>();
let spentMs = 0;

export function watchVariables(): void {
  for (const [name, { ref }] of collections) if (!variables.has(name)) variables.set(name, () => ref.deref());
  for (const [name, read] of variables) watched.add({ name, read, first: outlineOf(read).parts });
}

/** It runs after each call, for as long as that takes under a thousandth of the process's time. */
export function reportChanges(): void {
  const startedAt = watched.size > 0 ? performance.now() : 0;
  if (!startedAt || spentMs > 5 + startedAt / 1000) return;
  for (const variable of watched) {
    const { name, read, first } = variable;
    const { parts, loss: ofTables } = outlineOf(read);
    const isSame = parts.length === first.length && parts.every((part, at) => Object.is(part, first[at]));
    const loss = isSame ? ofTables : "always";
    if (loss && loss !== variable.loss) send({ type: "keeps", name, loss }, true);
    variable.loss = loss;
    if (!isSame) watched.delete(variable);
  }
  spentMs += performance.now() - startedAt;
}

/** The data in a value. Of a dependency's object, which may be a client or a cache, only the `size` counts. */
function outlineOf(read: () => unknown): Outline {
  const outline: Outline = { parts: [] };
  const { parts } = outline;
  function visit(value: unknown, key?: unknown): void {
    if (value === undefined || value === null || value instanceof WeakMap || value instanceof WeakSet) return;
    const table = runTables.get(value);
    if (table === "conversations") outline.loss = "between-runs";
    if (table) return;
    if (key !== undefined) parts.push(key);
    if (value !== Object(value)) return void parts.push(value);
    const isOwn = isPlain(value) || classNames.has(Object.getPrototypeOf(value));
    const keys = isOwn ? Object.keys(value) : [];
    const size = isOwn ? keys.length > MAX_PARTS && keys.length : (value as Set<unknown>).size;
    if (typeof size === "number" && size > 0) parts.push(size);
    const fields = keys
      .slice(0, MAX_PARTS)
      .map((key) => [key, Object.getOwnPropertyDescriptor(value, key)?.value]);
    for (const [key, field] of value instanceof Map ? Map.prototype.entries.call(value) : fields) {
      if (parts.length > MAX_PARTS) break;
      visit(field, key ?? null);
    }
  }
  try {
    visit(read());
  } catch {
    // It was only declared, or is a proxy that refuses to be read.
  }
  return outline;
}
