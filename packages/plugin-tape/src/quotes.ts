import type { HookChange } from "@vellumai/plugin-api";

const OMITTED = "[Quoted text, which is not recorded.]";

/** Frozen messages are shared between requests, so each is searched once. */
const searched = new WeakMap<object, unknown>();

/**
 * The value without the text of any quote in it, such as a recalled memory. That text is another
 * conversation's, and must not outlive it. Parts that hold no quote are shared with the value.
 */
export function withoutQuotes<Value>(value: Value): Value {
  if (typeof value !== "object" || value === null) return value;
  const result = searched.get(value) ?? omitQuotes(value as Record<string, unknown>);
  if (Object.isFrozen(value)) searched.set(value, result);
  return result as Value;
}

function omitQuotes(value: Record<string, unknown>): object {
  if (value.quoteOf !== undefined) {
    const { unstored: _, ...quote } = value;
    return { ...quote, [value.type === "text" ? "text" : "content"]: OMITTED };
  }
  if (Array.isArray(value)) {
    const items = value.map(withoutQuotes);
    return items.every((item, index) => item === value[index]) ? value : items;
  }
  const parts = Object.entries(value).map(([key, part]) => [key, withoutQuotes(part)] as const);
  return parts.every(([key, part]) => part === value[key]) ? value : Object.fromEntries(parts);
}

/** `restore-quotes` has its texts bare, in the field `texts`. */
export function changeWithoutQuotes<Change extends HookChange>(change: Change): Change {
  if (change.field !== "texts") return withoutQuotes(change);
  const omit = (texts: unknown): unknown => (texts as unknown[]).map((text) => text && OMITTED);
  return { ...change, before: omit(change.before), after: omit(change.after) };
}
