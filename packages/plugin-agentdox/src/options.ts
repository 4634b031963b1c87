import * as z from "zod/mini";

/** What the plugin and the bridge both take. */
export interface ConnectionOptions {
  /** The server's base URL. Without it and `token`, nothing is fetched or recorded. */
  url?: string;
  token?: string;
  /** The longest wait for a block, and for each write: 3 seconds. */
  timeoutMs?: number;
  /** The age at which a pin is refreshed: 15 minutes. 0 means never. */
  maxStalenessMs?: number;
  /** The most knowledge in one block: 24,000 characters. */
  maxBlockChars?: number;
  /** The most of the project's brief: 12,000 characters. */
  briefChars?: number;
  /** Memories in a block: 8. */
  memoryLimit?: number;
  /** Documents in a block: 2. */
  docsLimit?: number;
  /** The member's recent messages in a first block: 6, but 2 at most beside a query. */
  sessionLimit?: number;
  /** False only reads. */
  recordTurns?: boolean;
  /** Applied to every query, title and message before it leaves the process. */
  redact?: (text: string) => string;
  /** How long a write of unknown outcome gets to land before it is looked for: 2 seconds. */
  settleMs?: number;
  /** The first wait after a failure, which doubles up to a minute: 1 second. */
  retryDelayMs?: number;
  /** How often to look for turns that another process left unsent: 5 seconds. */
  pollIntervalMs?: number;
  /** The longest wait of `flush`, and of the plugin's shutdown: 5 seconds. */
  flushTimeoutMs?: number;
}

export type Settings = Required<ConnectionOptions>;

const MAX_TIMER_MS = 2 ** 31 - 1;
const MAX_RETRY_DELAY_MS = 60_000;

export function whole(fallback: number, min = 0, max = Number.MAX_SAFE_INTEGER): z.ZodMiniType<number> {
  const error = `must be a whole number from ${min}${max < Number.MAX_SAFE_INTEGER ? ` to ${max}` : " up"}`;
  return z._default(z.int(error).check(z.gte(min, error), z.lte(max, error)), fallback);
}

export function callback<Fn>(): z.ZodMiniType<Fn> {
  return z.custom<Fn>((value) => typeof value === "function", "must be a function");
}

function trimmed(isValid: (text: string) => boolean, error: string): z.ZodMiniType<string> {
  const check = z.refine<string>((text) => text === "" || isValid(text), error);
  return z._default(z.string(error).check(z.trim(), check), "");
}

function isBaseUrl(text: string): boolean {
  return /^https?:\/\/[^/@?#]+(\/[^?#]*)?$/i.test(text) && URL.canParse(text);
}

export const connectionShape = {
  url: trimmed(isBaseUrl, "must be an http or https URL with no password, query or fragment"),
  token: trimmed((text) => /^[!-~]+$/.test(text), "must be ASCII text with no spaces"),
  timeoutMs: whole(3000, 1, 600_000),
  maxStalenessMs: whole(900_000),
  maxBlockChars: whole(24_000, 100),
  briefChars: whole(12_000),
  memoryLimit: whole(8),
  docsLimit: whole(2),
  sessionLimit: whole(6),
  recordTurns: z._default(z.boolean("must be true or false"), true),
  redact: z._default(callback<Settings["redact"]>(), () => (text: string) => text),
  settleMs: whole(2000, 0, 600_000),
  retryDelayMs: whole(1000, 1, MAX_RETRY_DELAY_MS),
  pollIntervalMs: whole(5000, 1, MAX_TIMER_MS),
  flushTimeoutMs: whole(5000, 0, MAX_TIMER_MS),
};

/** Throws an error that names the field at fault. It never quotes a value, which may be a secret. */
export function parse<Output>(schema: z.ZodMiniType<Output>, value: unknown, subject: string): Output {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const problems = result.error.issues.map((issue) => {
    if (issue.code === "unrecognized_keys") return `${subject}.${issue.keys[0]} is not known`;
    return issue.path.length > 0
      ? `${subject}.${issue.path.join(".")} ${issue.message}`
      : `${subject} must be an object`;
  });
  throw new TypeError(`agentdox: ${[...new Set(problems)].join("; ")}.`);
}

export function isConfigured({ url, token }: Settings): boolean {
  return url !== "" && token !== "";
}

/** The wait after that many failures in a row. */
export function retryDelay({ retryDelayMs }: Settings, failures: number): number {
  return Math.min(retryDelayMs * 2 ** (failures - 1), MAX_RETRY_DELAY_MS);
}
