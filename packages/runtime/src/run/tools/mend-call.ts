import type { JsonSchema, ToolCall, ToolUseContent } from "@vellumai/plugin-api";
import { type Fields, frozenCopy, isRecord, same } from "../../log/plain.js";
import type { Catalog } from "../../plugins/catalog.js";
import { CALL_TOOL, meantCall } from "../../plugins/deferred.js";
import { normalName } from "../../plugins/names.js";
import { InvalidCall } from "./parse-call.js";

/** Mends a call's name and the encoding of its arguments, wherever that leaves only one reading. */
export function mendCall(block: ToolUseContent, offered: Catalog, known: Catalog): ToolCall {
  const named = (name: string): string => {
    const alike = known.get(name) ? [] : [...offered.names, ...offered.specs.map((spec) => spec.name)];
    const matches = new Set(alike.filter((other) => normalName(other) === normalName(name)));
    return matches.size === 1 ? ([...matches][0] as string) : name;
  };
  let call: ToolCall = { id: block.id, name: named(block.name), input: block.input };
  try {
    if (block.unparsedInput !== undefined) call.input = objectIn(block.unparsedInput);
    if (call.name === CALL_TOOL) {
      const { input = null } = call.input;
      const nested = input === null || input === "" ? {} : objectIn(input);
      const meant = meantCall({ ...call, input: { ...call.input, input: nested } });
      call = { ...meant, name: named(meant.name) };
    }
    const schema = offered.get(call.name)?.spec.input_schema ?? {};
    const input = mended(call.input, [schema], schema) as Fields;
    return Object.freeze({ ...call, input: same(input, block.input) ? block.input : frozenCopy(input) });
  } catch (thrown) {
    if (thrown instanceof InvalidCall) throw thrown;
    throw new InvalidCall("the arguments were not a valid JSON object.");
  }
}

const STRINGS_AND_NUMBERS = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** What the text holds, however often it was encoded; undefined if it is not JSON. */
function decoded(text: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return undefined;
  }
  for (const [token] of typeof value === "object" ? text.matchAll(STRINGS_AND_NUMBERS) : []) {
    const size = Math.abs(Number(token));
    // 6.022e23 is a measurement, and a double keeps all of its digits.
    const isMeasure = /^-?[\d.]{1,16}e/i.test(token) && Number.isFinite(size);
    if (size > Number.MAX_SAFE_INTEGER && !isMeasure) {
      const digits = token.slice(0, 40);
      throw new InvalidCall(`the integer ${digits} is too large to pass exactly. Give it as a string.`);
    }
  }
  return typeof value === "string" ? decoded(value) : value;
}

function objectIn(given: unknown): Fields {
  const value = typeof given === "string" ? decoded(given) : given;
  if (!isRecord(value)) throw new TypeError();
  return value;
}

/** Decodes each string that stands where the schemas take an array or object, and no string. */
function mended(value: unknown, schemas: readonly unknown[], root: JsonSchema): unknown {
  if (!mayBeEncoded(value)) return value;
  const choices = schemas.flatMap((schema) => choicesOf(schema, root, new Set()));
  const taking = (type: string): JsonSchema[] =>
    choices.filter((choice) => [choice.type ?? type].flat().includes(type));

  if (typeof value === "string") {
    const inner = taking("string").length > 0 ? undefined : decoded(value);
    const fits = typeof inner === "object" && taking(typeOf(inner)).length > 0;
    return fits ? mended(inner, schemas, root) : value;
  }
  if (Array.isArray(value)) {
    const lists = taking("array");
    const itemSchemas = (at: number): unknown[] =>
      lists.map((choice) => (choice.prefixItems as unknown[])?.[at] ?? choice.items);
    return value.map((item, at) => mended(item, itemSchemas(at), root));
  }
  const objects = taking("object");
  const fieldSchemas = (key: string): unknown[] =>
    objects.map((choice) => (choice.properties as Fields)?.[key] ?? choice.additionalProperties);
  const entries = Object.entries(value as Fields);
  return Object.fromEntries(entries.map(([key, field]) => [key, mended(field, fieldSchemas(key), root)]));
}

function mayBeEncoded(value: unknown): boolean {
  if (typeof value === "string") return /^\s*["[{]/.test(value);
  return typeof value === "object" && value !== null && Object.values(value).some(mayBeEncoded);
}

/** The alternatives that a schema allows. What cannot be followed allows anything, so nothing is decoded. */
function choicesOf(schema: unknown, root: JsonSchema, followed: Set<unknown>): JsonSchema[] {
  if (schema === false || followed.has(schema)) return [];
  if (!isRecord(schema)) return [{}];
  followed.add(schema);
  const { $ref, anyOf, oneOf, allOf, properties } = schema;
  if (typeof $ref === "string") {
    const steps = $ref.split("/").slice(1);
    const target = steps.reduce((at: unknown, step) => (at as Fields)?.[step], /^#(\/|$)/.test($ref) && root);
    return choicesOf(target || true, root, followed);
  }
  const branches = anyOf ?? oneOf ?? allOf;
  if (!Array.isArray(branches) || properties) return [schema];
  return branches.flatMap((branch) => choicesOf(branch, root, followed));
}

function typeOf(value: unknown): string {
  return Array.isArray(value) ? "array" : value === null ? "null" : typeof value;
}
