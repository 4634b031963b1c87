import { AgentError } from "@vellumai/runtime";
import * as z from "zod/mini";

/** What every provider of ours takes. */
export interface CommonOptions {
  /** Names the provider in errors and traces. By default the vendor's name. */
  name?: string;
  /** How long Anthropic keeps a prompt cached: `5m` by default. False sets no breakpoints. */
  cache?: "5m" | "1h" | false;
  /** Added to every request. */
  headers?: Readonly<Record<string, string>>;
  /** What the model can read besides text, such as `image/png` or `audio/*`. The rest is described in words. */
  mediaTypes?: readonly string[];
}

const text = (expected: string): z.ZodMiniString => z.string(expected).check(z.minLength(1, expected));

const HEADERS = "an object of strings, with no line breaks or non-ASCII characters";

export const commonOptions: Record<keyof CommonOptions, z.ZodMiniType> = {
  name: text("a string"),
  cache: z.literal(["5m", "1h", false], '"5m", "1h" or false'),
  headers: z.record(z.string(), z.string(HEADERS).check(z.regex(/^[\t -~]+$/, HEADERS)), HEADERS),
  mediaTypes: z.array(text("a list of MIME types"), "a list of MIME types"),
};

/** Every option may be left out. Each shape's error message says what the option must be. */
export function checkOptions(caller: string, shapes: Record<string, z.ZodMiniType>, options: object): void {
  const [issue] = z.partial(z.strictObject(shapes, "an object")).safeParse(options).error?.issues ?? [];
  if (!issue) return;
  const problem =
    issue.code === "unrecognized_keys"
      ? `"${issue.keys[0]}" is not an option`
      : `"${String(issue.path[0] ?? "options")}" must be ${issue.message}`;
  throw new AgentError("invalid_config", `${caller}: ${problem}.`);
}
