import type { ToolCall } from "@vellumai/plugin-api";
import { digest } from "../../log/ids.js";
import { frozenCopy, isRecord, same, thaw } from "../../log/plain.js";
import type { Catalog } from "../../plugins/catalog.js";
import { validate } from "../../plugins/schema.js";
import type { Tool } from "../../plugins/tool.js";
import type { WaitLimits } from "../../waiting/deadline.js";
import { asText } from "./output.js";

type Input = ToolCall["input"];

/** A call whose input has been through its tool's schema. */
export interface ParsedCall {
  /** What gates, the approver and the log see: `value`, as JSON. */
  readonly call: ToolCall;
  /** What the tool gets. */
  readonly value: unknown;
  /** What the schema was given. */
  readonly source: ToolCall;
  /** False if the value holds something like a date. */
  readonly isJson?: boolean;
}

/** Why a call cannot run, in words for the model. */
export class InvalidCall extends Error {}

/** Parses one call. The same input always gives the same value, even if a default is random. */
export class CallParser {
  /** What schemas have changed inputs to. It is stored with an approval, for the parser that goes on from it. */
  readonly results: Record<string, Input>;

  constructor(
    readonly offered: Catalog,
    private readonly limits: WaitLimits,
    results?: Readonly<Record<string, Input>>,
  ) {
    this.results = { ...results };
  }

  /** A call of no known tool is left as it is, since a gate may yet rename it. */
  async parse(source: ToolCall): Promise<ParsedCall> {
    const tool = this.offered.get(source.name);
    if (!tool) return { call: source, value: null, source };
    let { value, input } = await this.#check(tool, source.input);
    const isJson = same(value, input);
    if (input === source.input) return { call: source, value, source, isJson };

    const key = digest(tool.digest + JSON.stringify(source.input));
    const earlier = this.results[key] ?? input;
    if (isJson) [value, input] = [thaw(earlier), earlier];
    else if (!same(input, earlier))
      ({ value, input } = await this.#check(tool, withChanges(source.input, input, earlier)));
    this.results[key] = input;
    return { call: Object.freeze({ ...source, input }), value, source, isJson };
  }

  /** The same call, with a value that no one has had the chance to change. */
  async copy(parsed: ParsedCall): Promise<ParsedCall> {
    return parsed.isJson ? { ...parsed, value: thaw(parsed.call.input) } : this.parse(parsed.source);
  }

  /** Parses a gate's or approver's edit of `base.call`. The fields that they left alone are not transformed twice. */
  async rewrite(base: ParsedCall, edited: ToolCall): Promise<ParsedCall> {
    if (same(edited, base.call)) return base;
    if (edited.name !== base.call.name) return this.parse(edited);
    const input = frozenCopy(withChanges(base.source.input, base.call.input, edited.input));
    const parsed = await this.parse(Object.freeze({ ...edited, input }));
    const result = parsed.call.input;
    if (same(withChanges(result, base.call.input, edited.input), result)) return parsed;
    // A schema may tidy the edit, as by trimming it, but not convert it, as from dollars to cents.
    if (same((await this.parse(parsed.call)).call, parsed.call)) return parsed;
    throw new InvalidCall(
      "its input was edited, and the tool's schema would turn the edit into another value.",
    );
  }

  async #check(tool: Tool, source: Input): Promise<{ value: unknown; input: Input }> {
    const checked = await validate(tool.schema, source, this.limits);
    if (checked.problem !== undefined) {
      throw new InvalidCall(`the arguments do not fit the tool's schema. ${checked.problem}`);
    }
    const { value } = checked;
    const json = same(value, source) ? source : frozenCopy(jsonOf(value, source));
    return { value, input: isRecord(json) && !same(json, source) ? json : source };
  }
}

/** A parsed value as JSON. Where it has no such form, as bytes do not, the input stands in for it. */
function jsonOf(value: unknown, source: unknown): unknown {
  if (value === undefined) return undefined;
  if (Array.isArray(value)) return value.map((item, at) => jsonOf(item, Object(source)[at]) ?? null);
  if (isRecord(value) && Object.getPrototypeOf(value) === Object.prototype) {
    const fields = Object.entries(value).map(([key, field]) => [key, jsonOf(field, Object(source)[key])]);
    return Object.fromEntries(fields);
  }
  try {
    return typeof value === "string" ? value : JSON.parse(asText(value));
  } catch {
    return source;
  }
}

/** `target`, with whatever differs between `before` and `after` taken from `after`. */
function withChanges<Value>(target: Value, before: unknown, after: unknown): Value {
  if (same(after, before)) return target;
  if (!isRecord(target) || !isRecord(before) || !isRecord(after)) return after as Value;
  const keys = Object.keys({ ...target, ...before, ...after });
  const fields = keys.map((key) => [key, withChanges(target[key], before[key], after[key])]);
  return Object.fromEntries(fields.filter(([, field]) => field !== undefined));
}
