import { createReadStream } from "node:fs";
import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { en } from "zod/locales";
import type { core, ZodMiniType } from "zod/mini";
import { readText } from "./read-text.js";
import { UsageError } from "./status.js";

const MAX_FILE_BYTES = 2 ** 20;

/** `name` is what errors call the file. */
export async function readJson(file: string, name: string = file): Promise<unknown> {
  return parseJson(await readText(createReadStream(file), name, MAX_FILE_BYTES), name);
}

/** Parses JSON as editors let people write it, with comments and trailing commas. Blank text is undefined. */
export function parseJson(text: string, file: string, firstLine = 1): unknown {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const fail = (offset: number, problem: string): never => {
    const lines = text.slice(0, offset).split(/\r\n|\r|\n/);
    throw new UsageError(
      `${file}, line ${firstLine + lines.length - 1}, column ${(lines.at(-1)?.length ?? 0) + 1}: ${problem}.`,
    );
  };

  if (errors[0]) {
    const words = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, " $&");
    fail(errors[0].offset, `not valid JSON (${words.toLowerCase()})`);
  }
  const repeat = tree && repeatedKey(tree);
  if (repeat) fail(repeat.offset, `the key "${repeat.value}" is given twice`);
  return tree && structuredClone(getNodeValue(tree));
}

/** Gives the value if it fits, and otherwise names each place where it does not. */
export function checked<Value>(schema: ZodMiniType<Value>, value: unknown, where: string): Value {
  const result = schema.safeParse(value, { error: describeIssue });
  if (result.success) return result.data;
  const problems = result.error.issues
    .slice(0, 5)
    .map(({ path, message }) => `${[where, path.join("."), message].filter(Boolean).join(": ")}`);
  throw new UsageError(problems.join("\n"));
}

const english = en().localeError;

function describeIssue(issue: core.$ZodRawIssue): ReturnType<typeof english> {
  if (issue.code !== "unrecognized_keys") return english(issue);
  const known = Object.keys((issue.inst as core.$ZodObject)._zod.def.shape).join(", ");
  return `unknown key "${issue.keys.join('", "')}". The keys are: ${known}.`;
}

/** JSON would keep only the last, which could drop a deny rule. */
function repeatedKey(node: Node): Node | undefined {
  const seen = new Set<string>();
  for (const child of node.children ?? []) {
    const key = child.type === "property" ? child.children?.[0] : undefined;
    const repeat = key && seen.has(key.value) ? key : repeatedKey(child);
    if (repeat) return repeat;
    if (key) seen.add(key.value);
  }
  return undefined;
}
