import * as z from "zod/mini";
import { DEFAULT_MODEL, locateModel } from "./meaning/local.js";
import { MAX_TIME } from "./text/dates.js";
import type { Embedder, LocalModel, MemoryOptions, NamespaceOf } from "./types.js";

/** Only this much of one message is remembered. */
export const MAX_TEXT_LENGTH = 100_000;

const text = z.string("must be a string");
const name = text.check(z.minLength(1, "must not be empty"), z.maxLength(1_024, "is too long"));
const whole = (least: number): z.ZodMiniNumberFormat =>
  z.int("must be a whole number").check(z.gte(least, `must be at least ${least}`));
const time = z
  .number("must be epoch milliseconds")
  .check(z.refine((at) => Math.abs(at) <= MAX_TIME, "is out of range"));
const isoTime = z.pipe(
  z.union([z.iso.datetime({ offset: true, local: true }), z.iso.date()]),
  // A time with no zone is UTC, so that the same file gives the same memories on every machine.
  z.transform((iso) => Date.parse(/T[\d:.]+$/.test(iso) ? `${iso}Z` : iso)),
);

const localModel = z.strictObject({
  local: name,
  cacheDir: z.optional(name),
  queryPrefix: z.optional(text),
  textPrefix: z.optional(text),
});
const remoteModel = z.custom<Embedder>((model) => typeof (model as Embedder | null)?.doEmbed === "function");

export const schemas = {
  options: z.strictObject(
    {
      maxTokens: z._default(whole(0), 1_000),
      maxMemories: z._default(whole(1), 10),
      tools: z._default(z.boolean("must be true or false"), true),
      namespace: z.optional(
        z.custom<NamespaceOf>((given) => typeof given === "function", "must be a function"),
      ),
      embedder: z.optional(
        z.union(
          [z.literal("local"), remoteModel, localModel],
          'must be an AI SDK embedding model, "local" or { local: FOLDER_OR_MODEL }',
        ),
      ),
      embedTimeoutMs: z.optional(whole(1)),
      cacheBytes: z._default(whole(1), 128 * 2 ** 20),
      maxUserBytes: z._default(whole(1), 2 ** 30),
    },
    {
      error: (issue) =>
        issue.code === "unrecognized_keys" ? `have no "${issue.keys[0]}"` : "must be an object",
    },
  ),
  indexed: z.object(
    { id: name, conversationId: z.nullish(text), speaker: z._default(text, "user"), text, at: time },
    "must be an object",
  ),
  imported: z.object(
    {
      text: text.check(z.maxLength(MAX_TEXT_LENGTH, `must be at most ${MAX_TEXT_LENGTH} characters`)),
      speaker: z.nullish(name),
      at: z.nullish(z.union([time, isoTime], "must be epoch milliseconds or an ISO 8601 date")),
      conversationId: z.nullish(name),
    },
    "must be an object",
  ),
  text,
  userId: name,
  tenantId: z.nullish(name),
  namespace: z.string("must give a string for every user and metadata"),
  metadata: z._default(z.record(z.string(), z.any(), "must be an object"), {}),
  limit: z.optional(whole(1)),
  ids: z.array(text, "must be an array of ids"),
};

export type Settings = z.output<typeof schemas.options> & { local?: LocalModel; remote?: Embedder };

export function settingsOf(options: MemoryOptions): Settings {
  const settings = parse(schemas.options, options, "options");
  const embedder = settings.embedder === "local" ? { local: DEFAULT_MODEL } : settings.embedder;
  if (!embedder || "doEmbed" in embedder) return { ...settings, remote: embedder };
  // Now, since a plugin that fails in `init` is only left out.
  locateModel(embedder);
  return { ...settings, local: embedder };
}

/** The value as the schema reads it, or a TypeError that names the field at fault. */
export function parse<Output>(schema: z.ZodMiniType<Output>, value: unknown, what: string): Output {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const field = issue?.path.length ? `: ${issue.path.join(".")}` : "";
  throw new TypeError(`Memory ${what}${field} ${issue?.message}.`);
}
