import { randomBytes } from "node:crypto";
import { AgentError } from "@vellumai/runtime";
import { z } from "zod";
import type { ServerOptions, Settings } from "./options.js";

const MIB = 1024 * 1024;
const limit = (byDefault: number) => z.int().positive().default(byDefault);
const callback = z.custom((value) => typeof value === "function", "Expected a function").optional();
const having = (key: string, expected: string) =>
  z.custom((value) => key in Object(value), `Expected ${expected}`);

const schema = z.strictObject({
  runtime: having("send", "a runtime; did you await createRuntime()?"),
  token: z
    .string()
    .regex(/^[!-~]+$/, "Expected ASCII text with no spaces")
    .default(() => randomBytes(24).toString("base64url")),
  // Undefined by mistake, it would give the token every conversation.
  userId: z.string().min(1).exactOptional(),
  readsAllUsers: z.boolean().optional(),
  authenticate: callback,
  canApprove: callback,
  canResolve: callback,
  canSet: callback,
  onError: callback.default(() => console.error),
  show: z
    .partialRecord(
      z.enum(["reasoning", "toolResults", "errorDetails", "broadcasts", "progress"]),
      z.boolean().optional(),
    )
    .optional(),
  chat: z
    .strictObject({ aiVersion: z.literal([6, 7]), supportsDynamicUi: z.boolean().optional() })
    .optional(),
  autoResume: z.boolean().default(true),
  previewCall: callback,
  inspector: having("traces", "the plugin that recorder() gave").optional(),
  replay: callback,
  allowedHosts: z.array(z.hostname("Expected a name with no scheme or port").toLowerCase()).optional(),
  allowedOrigins: z.array(z.url({ protocol: /^https?$/ }).transform((url) => new URL(url).origin)).optional(),
  limits: z
    .strictObject({
      maxBodyBytes: limit(8 * MIB),
      maxBufferedBytes: limit(MIB),
      maxStreamsPerUser: limit(100),
      pollMs: limit(2000),
      reauthenticateMs: limit(20_000),
    })
    .prefault({}),
});

/** Fills in the defaults, or throws an error that names the option at fault. */
export function toSettings(options: ServerOptions): Settings {
  const { data, error } = schema.safeParse(options);
  if (error) throw new AgentError("invalid_config", `Bad server options: ${describeIssues(error)}`);
  return data as Settings;
}

export function describeIssues({ issues }: z.core.$ZodError): string {
  const describe = ({ path, message }: z.core.$ZodIssue): string =>
    path.length > 0 ? `${path.join(".")}: ${message}` : message;
  return issues.slice(0, 5).map(describe).join("; ").slice(0, 300).toWellFormed();
}
