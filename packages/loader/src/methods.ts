/** A plain copy, with its functions bound, those of its class among them. */
export function withMethods(object: object): Record<string, unknown> {
  const fields: Record<string, unknown> = {};
  for (let level = object; level && level !== Object.prototype; level = Object.getPrototypeOf(level)) {
    for (const key of level === object ? Object.keys(level) : Object.getOwnPropertyNames(level)) {
      const value = (object as typeof fields)[key];
      if (key !== "constructor") fields[key] = typeof value === "function" ? value.bind(object) : value;
    }
  }
  return fields;
}
