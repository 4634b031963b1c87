import type { JsonSchema, Message } from "@vellumai/plugin-api";
import type { ProviderOptions } from "@vellumai/runtime";
import type { Endpoint } from "./endpoint.js";

/** An output schema, cut down to what every vendor can enforce. The runtime still checks the whole one. */
export interface NativeSchema {
  readonly schema: JsonSchema;
  /** True if no property is optional, which OpenAI's strict mode demands. */
  readonly isStrict: boolean;
}

/**
 * A schema that joins the cached prompt would throw away the cache of earlier turns, so it is sent only while
 * there are none. A grammar leaves the cache alone, but keeps the model from calling tools.
 */
export function nativeSchema(
  messages: readonly Message[],
  { outputSchema, tools }: ProviderOptions,
  { rules }: Endpoint,
): NativeSchema | undefined {
  if (outputSchema?.type !== "object" || !rules.outputSchema) return undefined;
  if (rules.outputSchema === "prompt" ? messages.some(isAnswer) : tools.length > 0) return undefined;

  let isStrict = true;
  let isPossible = true;
  function close(node: JsonSchema): JsonSchema {
    const { type, description, enum: values, const: value, properties, required = [], items } = node ?? {};
    const variants = (node?.anyOf ?? node?.oneOf) as JsonSchema[] | undefined;
    const types = [type].flat();
    const isOpen =
      types.includes("object") && (!properties || node.additionalProperties || node.patternProperties);
    if (isOpen || node?.allOf || node?.prefixItems || (variants ? properties : !type)) isPossible = false;
    const entries = Object.entries((properties ?? {}) as Record<string, JsonSchema>);
    isStrict &&= entries.every(([name]) => (required as string[]).includes(name));
    return {
      type,
      description,
      enum: value === undefined ? values : [value],
      anyOf: variants?.map(close),
      ...(types.includes("array") && { items: close(items as JsonSchema) }),
      ...(types.includes("object") && {
        properties: Object.fromEntries(entries.map(([name, inner]) => [name, close(inner)])),
        required,
        additionalProperties: false,
      }),
    };
  }
  const schema = close(outputSchema);
  return isPossible ? { schema, isStrict } : undefined;
}

function isAnswer({ role, content }: Message): boolean {
  return role === "assistant" && !content.some(({ type }) => type === "tool_use");
}
