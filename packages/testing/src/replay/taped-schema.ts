import { isDeepStrictEqual } from "node:util";
import type { ToolCall, ToolSpec, TypedSchema } from "@vellumai/plugin-api";
import type { TapeEntry } from "@vellumai/plugin-tape";
import { unwrapDeferredCall } from "@vellumai/runtime";
import { compileSchema } from "@vellumai/runtime/internal";
import { ofType } from "./turns.js";

type Input = ToolCall["input"];

/** A tape has no transforms, only what they gave. So this checks the JSON Schema, and gives that. */
export function tapedSchema(
  { name, input_schema: json }: ToolSpec,
  entries: () => readonly TapeEntry[],
): TypedSchema<Input> {
  const schema = compileSchema(json);
  const validate = async (input: unknown): Promise<object> => {
    const { problem } = await schema.validate(input);
    return problem === undefined
      ? { value: parsedOnTape(name, input as Input, entries()) }
      : { issues: [{ message: problem }] };
  };
  const standard = { validate, jsonSchema: { input: () => json } };
  return { "~standard": standard };
}

/** The input of the most similar call as the gates were given it. A field that differs from that call's stays as it is. */
function parsedOnTape(name: string, input: Input, entries: readonly TapeEntry[]): Input {
  const differences = ({ input: raw }: ToolCall): string[] =>
    Object.keys({ ...raw, ...input }).filter((key) => !isDeepStrictEqual(raw[key], input[key]));
  const [call] = ofType(entries, "reply")
    .flatMap(({ content }) =>
      content.flatMap((block) => (block.type === "tool_use" ? unwrapDeferredCall(block) : [])),
    )
    .filter((each) => each.name === name)
    .sort((a, b) => differences(a).length - differences(b).length);
  const judged = ofType(entries, "verdict").find((verdict) => verdict.call.id === call?.id)?.call;
  if (!call || judged?.name !== name) return input;

  // A verdict has the gates' rewrites too, which they must make again themselves.
  const rewritten = ofType(entries, "edit")
    .filter(({ hook, toolUseId }) => hook === "pre-tool-use" && toolUseId === call.id)
    .flatMap(({ patch }) => patch ?? [])
    .flatMap(({ path: [field, part, key] }) => (field === "call" && part === "input" ? String(key) : []));
  const own = [...differences(call), ...rewritten].map((key) => [key, input[key]]);
  return { ...judged.input, ...Object.fromEntries(own) };
}
