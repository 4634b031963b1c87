import { closest, distance } from "fastest-levenshtein";
import { Malformed } from "../errors/errors.js";

/** The same for `get_stock`, `Get_Stock`, `getStock` and `get-stock`. */
export function normalName(name: string): string {
  return name.replace(/[_-]/g, "").toLowerCase();
}

export function nearest(name: string, names: readonly string[]): string | undefined {
  const normalNames = names.map(normalName);
  return names[normalNames.indexOf(closest(normalName(name), normalNames))];
}

/**
 * Throws `Malformed` for a key that was surely meant as an option: a misspelt one, or another framework's
 * name for one. Other keys are left alone, since a tool or plugin may be an object with state of its own.
 */
export function refuseMistakenKeys(
  object: object,
  options: readonly string[],
  aliases: Readonly<Record<string, RegExp>>,
): void {
  for (const [key, value] of Object.entries(object)) {
    if (options.includes(key) || value === undefined || key.startsWith("_")) continue;
    const near = nearest(key, options) as string;
    const isMisspelt = distance(normalName(key), normalName(near)) <= Math.min(2, (near.length - 1) / 5);
    const meant = isMisspelt ? near : options.find((option) => aliases[option]?.test(normalName(key)));
    if (meant && !(meant in object)) throw new Malformed(`the field is called ${meant}`, [key]);
  }
}
