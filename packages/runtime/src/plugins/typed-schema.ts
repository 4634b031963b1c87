import type { JsonSchema, TypedSchema } from "@vellumai/plugin-api";
import type { core } from "zod/mini";

type Standard = TypedSchema["~standard"] & {
  jsonSchema?: { input(options: { target: string; libraryOptions: object }): JsonSchema };
};

/** A schema's `~standard` member. The output of `z.toJSONSchema` has one too, but counts as plain JSON Schema. */
export function standardOf(schema: unknown): Standard | undefined {
  return Object.hasOwn(Object(schema), "$schema") ? undefined : Object(schema)["~standard"];
}

/** What the model is shown of a typed schema. */
export function jsonSchemaOf({ jsonSchema }: Standard): JsonSchema {
  if (!jsonSchema) {
    throw new Error(
      'this schema cannot give JSON Schema; use "zod" 4.2 or later, or pass z.toJSONSchema(schema)',
    );
  }
  const { $schema: _, ...json } = jsonSchema.input({
    target: "draft-2020-12",
    libraryOptions: { unrepresentable },
  });
  return json;
}

const COERCED: Readonly<Record<string, JsonSchema>> = {
  date: { type: "string", format: "date-time" },
  bigint: { type: "string", pattern: "^-?\\d+$" },
};

/** Zod has no JSON Schema for a date or a bigint, but text will do where it coerces. No input fits the others. */
function unrepresentable({ zodSchema }: { zodSchema: core.$ZodType }): JsonSchema | undefined {
  const { type, coerce } = zodSchema._zod.def as { type: string; coerce?: boolean };
  return coerce ? COERCED[type] : undefined;
}
