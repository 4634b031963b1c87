import { dereference, type Schema, type SchemaDraft, validate as validateJson } from "@cfworker/json-schema";
import type { JsonSchema, TypedSchema } from "@vellumai/plugin-api";
import * as z from "zod/mini";
import { messageOf } from "../errors/errors.js";
import { assertShape } from "../errors/shape.js";
import { frozenCopy, thaw } from "../log/plain.js";
import { Cancelled } from "../waiting/cancellation.js";
import { isThenable, type WaitLimits, withDeadline } from "../waiting/deadline.js";
import { unicodePattern } from "./pattern.js";
import { jsonSchemaOf, standardOf } from "./typed-schema.js";

export type Validation =
  { readonly value: unknown; readonly problem?: undefined } | { readonly problem: string };

/** A schema in the two forms that are needed: one for the model, and one to check its answer. */
export interface CompiledSchema {
  readonly json: JsonSchema;
  /** Gives the value that the schema makes of the input, which it may keep or change. */
  validate(input: unknown): Validation | Promise<Validation>;
}

interface StandardResult {
  readonly value?: unknown;
  readonly issues?: readonly { message: string; path?: readonly (PropertyKey | { key: PropertyKey })[] }[];
}

const MAX_ISSUES = 5;

/** Throws `Malformed` if it is no schema. */
export function compileSchema(schema: JsonSchema | TypedSchema): CompiledSchema {
  const standard = standardOf(schema);
  return standard ? fromTyped(standard) : fromJson(schema as JsonSchema);
}

/** Also fills in a JSON Schema's defaults, as zod does its own, unless they do not fit the schema. */
export function compileWithDefaults(given: JsonSchema | TypedSchema): CompiledSchema {
  const schema = compileSchema(given);
  if (standardOf(given)) return schema;
  const validate: CompiledSchema["validate"] = (input) => {
    const filled = schema.validate(withDefaults(input, schema.json)) as Validation;
    return filled.problem === undefined ? filled : schema.validate(input);
  };
  return { json: schema.json, validate };
}

/** A default of null only says that a field is optional. */
function withDefaults(value: unknown, { properties = {}, items }: JsonSchema): unknown {
  if (Array.isArray(value)) return value.map((item) => withDefaults(item, Object(items)));
  if (typeof value !== "object" || value === null) return value;
  const filled: Record<string, unknown> = { ...value };
  for (const [key, field] of Object.entries(properties as Record<string, JsonSchema>)) {
    const given = Object.hasOwn(filled, key) ? filled[key] : (thaw(field.default) ?? undefined);
    if (given !== undefined) filled[key] = withDefaults(given, field);
  }
  return filled;
}

function fromTyped(standard: TypedSchema["~standard"]): CompiledSchema {
  return {
    json: frozenCopy(jsonSchemaOf(standard)),
    validate(input) {
      const result = standard.validate(input) as StandardResult | PromiseLike<StandardResult>;
      return isThenable(result) ? Promise.resolve(result).then(toValidation) : toValidation(result);
    },
  };
}

function toValidation({ value, issues }: StandardResult): Validation {
  if (!issues) return { value };
  const lines = issues.slice(0, MAX_ISSUES).map(({ message, path = [] }) => {
    const keys = path.map((step) => String(typeof step === "object" ? step.key : step));
    return keys.length > 0 ? `${keys.join(".")}: ${message}` : message;
  });
  return { problem: lines.join("; ") };
}

const typeName = z.enum(["object", "array", "string", "number", "integer", "boolean", "null"]);
const innerShape = z.lazy(() => schemaShape);
const asList = z.transform((items) => [items].flat());

/** The keywords whose misuse vendors refuse. Each level is checked alone, so an error gives its path. */
const schemaShape: z.ZodMiniType = z.pipe(
  z.transform((schema) => (typeof schema === "boolean" ? {} : schema)),
  z.object({
    type: z.optional(
      z.union([typeName, z.array(typeName)], `expected one of ${typeName.options.join(", ")}`),
    ),
    required: z.optional(z.array(z.string())),
    enum: z.optional(z.array(z.unknown())),
    properties: z.optional(z.record(z.string(), innerShape)),
    items: z.optional(z.pipe(asList, z.array(innerShape))),
  }),
);

function fromJson(schema: JsonSchema): CompiledSchema {
  const json = frozenCopy(schema);
  assertShape(schemaShape, json);
  // Built on first use, since most tools are never called.
  let validator: ReturnType<typeof validatorFor> | undefined;
  return {
    json,
    validate(input) {
      validator ??= validatorFor(json);
      const { valid, errors } = validator(input);
      if (valid) return { value: input };
      const causes = errors.filter(({ keyword }) => keyword !== "properties" && keyword !== "false");
      const lines = causes
        .slice(0, MAX_ISSUES)
        .map(({ instanceLocation: at, error }) => (at === "#" ? error : `${at.slice(2)}: ${error}`));
      return { problem: lines.join(" ") || (errors[0]?.error ?? "") };
    },
  };
}

function validatorFor(json: JsonSchema): (input: unknown) => ReturnType<typeof validateJson> {
  const schema = thaw(json) as Schema;
  const lookup = dereference(schema);
  for (const part of new Set(Object.values(lookup))) {
    if (typeof part !== "object") continue;
    if (typeof part.pattern === "string") part.pattern = unicodePattern(part.pattern);
    part.patternProperties &&= Object.fromEntries(
      Object.entries(part.patternProperties).map(([pattern, each]) => [unicodePattern(pattern), each]),
    );
  }
  const draft = draftOf(json);
  return (input) => validateJson(input, schema, draft, lookup);
}

function draftOf({ $schema }: JsonSchema): SchemaDraft {
  const old = String($schema).match(/draft-0([467])/)?.[1];
  return old === undefined ? "2020-12" : old === "4" ? "4" : "7";
}

/** Checks a copy of the input. A zod schema is foreign code too: it may throw, or never settle. */
export async function validate(
  schema: CompiledSchema,
  input: unknown,
  limits: WaitLimits,
): Promise<Validation> {
  try {
    return await withDeadline(() => schema.validate(thaw(input)), limits);
  } catch (thrown) {
    if (thrown instanceof Cancelled) throw thrown;
    return { problem: `The check failed: ${messageOf(thrown)}` };
  }
}
