import { CONFINED, type Confined, type McpServerConfig } from "./options.js";

const MIN_SECRET_CHARS = 8;

/** `${NAME}` or `${NAME:-default}`. */
export const VARIABLE = /\$\{(\w+)(?::-([^}]*))?\}/g;

type Config = McpServerConfig & Confined;

export function expand(value: string, { [CONFINED]: confinement }: Config): string {
  return value.replace(VARIABLE, (_match, name: string, fallback?: string) => {
    const found = (confinement?.env ?? process.env)[name] || fallback;
    const hint = confinement ? `, or needs the permission "env": ["${name}"]` : "";
    if (found === undefined) throw new Error(`the environment variable ${name} is not set${hint}`);
    return found;
  });
}

export function expandAll(
  values: Readonly<Record<string, string>> | undefined,
  config: Config,
): Record<string, string> {
  return Object.fromEntries(
    Object.entries(values ?? {}).map(([name, value]) => [name, expand(value, config)]),
  );
}

/** What the settings give a server in confidence, which no error may repeat. */
export function secretsOf(config: Config): string[] {
  const env = config[CONFINED]?.env ?? process.env;
  // A plugin's folders are no secret, and an error in its server is no use without them.
  const given =
    "url" in config
      ? [config.url, config.oauth?.clientSecret ?? "", ...Object.values<string>(Object(config.headers))]
      : Object.entries(config.env ?? {}).flatMap(([name, value]) =>
          /PLUGIN_(ROOT|DATA)$/.test(name) ? [] : value,
        );
  return given.flatMap((value) => [
    value,
    ...Array.from(value.matchAll(VARIABLE), ([, name = ""]) => env[name] ?? ""),
  ]);
}

export function redact(text: string, secrets: readonly string[]): string {
  return secrets
    .map((value) => value.replace(/^(Bearer|Basic) /i, ""))
    .filter((secret) => secret.length >= MIN_SECRET_CHARS)
    .reduce((rest, secret) => rest.replaceAll(secret, "[redacted]"), text);
}
