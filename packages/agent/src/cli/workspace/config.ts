import * as z from "zod/mini";
import { checked, readJson } from "../checked-json.js";

const name = z.string().check(z.minLength(1));
/** The runtime and the plugins check what is inside these, and name what is wrong. */
const passedOn = z.record(z.string(), z.unknown());

const modelFields = {
  baseUrl: z.optional(name),
  apiKeyEnv: z.optional(name),
  maxInputTokens: z.optional(z.int().check(z.positive())),
};

const profile = z.strictObject({
  model: name,
  ...modelFields,
  settings: z.optional(passedOn),
  fallback: z.optional(name),
  price: z.optional(z.looseObject({ input: z.number(), output: z.number() })),
  label: z.optional(name),
  description: z.optional(name),
  supportsVision: z.optional(z.boolean()),
});

const config = z.partial(
  z.strictObject({
    model: name,
    ...modelFields,
    profiles: z.record(z.string(), profile),
    systemPrompt: z.nullable(z.string()),
    limits: z.record(z.string(), z.number()),
    defaults: z.record(z.string(), z.union([z.boolean(), passedOn], "expected options, true or false")),
    mcpServers: passedOn,
    sandbox: z.union([z.boolean(), passedOn], "expected permissions, true or false"),
    plugins: z.array(name),
    skills: z.array(name),
    database: name,
  }),
);

export type Config = z.infer<typeof config>;
export type ProfileConfig = z.infer<typeof profile>;

export async function readConfig(file: string): Promise<Config> {
  return checked(config, (await readJson(file)) ?? {}, file);
}
