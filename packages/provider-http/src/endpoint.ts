import { rulesFor, VENDOR_NAMES, type VendorRules } from "@vellumai/provider-kit";
import { AgentError } from "@vellumai/runtime";
import type { Connection } from "./options.js";

export class MissingKeyError extends AgentError {
  constructor(model: string, variable: string) {
    super("invalid_config", `${model} needs a key: set ${variable}.`);
  }
}

export interface Endpoint {
  readonly rules: VendorRules;
  readonly vendorName: string;
  readonly model: string;
  readonly base: URL;
  /** True at the vendor's own address, or a regional one. */
  readonly isOwn: boolean;
  /** Empty if the server is to be sent none. */
  readonly apiKey: string;
  /** What the vendor's variables add to every request. */
  readonly headers: Readonly<Record<string, string>>;
}

/** Reads `vendor/id`. A vendor's key variable goes only to that vendor, or to its own `_BASE_URL` variable. */
export function endpointOf(name: string, connection: Connection): Endpoint {
  const [, prefix = "", model = ""] = /^([^/]+)\/(.+)$/.exec(String(name).trim()) ?? [];
  const key = prefix.toLowerCase();
  if (!VENDOR_NAMES.includes(key)) {
    const known = VENDOR_NAMES.join(", ");
    throw invalid(`Write the model "${name}" as provider/id, where the provider is one of: ${known}.`);
  }

  const rules = rulesFor(key, model);
  const { env = key.toUpperCase().replace("-", "_") } = rules;
  const keyVariable = `${env}_API_KEY`;
  const home = variable(`${env}_BASE_URL`) ?? hostAddress(rules) ?? rules.url;
  const address = connection.baseUrl ?? home;
  if (address === undefined) throw invalid(`${name} needs a base URL, such as http://localhost:8080/v1.`);
  const base = URL.parse(address);
  if (!base || !/^https?:$/.test(base.protocol) || base.username || base.password) {
    throw invalid(`The base URL of ${name} must start with http:// or https://, and hold no password.`);
  }
  // The vendors' own clients take these addresses without their version.
  if (rules.protocol === "messages" || rules.reportsWindow) {
    base.pathname = base.pathname.replace(/(\/v1)?\/*$/, "/v1");
  }

  const isAt = (url?: string): boolean => URL.parse(url ?? "")?.origin === base.origin;
  const keyAtHome = isAt(home) ? (variable(keyVariable) ?? variable(rules.otherKeyVariable)) : undefined;
  const apiKey = (connection.apiKey ?? keyAtHome ?? "").trim();
  const headers = isAt(home) ? headersFromVariables(rules, env, connection) : {};
  const needsKey = isAt(rules.url) && !rules.isLocal && !headers.authorization;
  if (apiKey === "" && needsKey) throw new MissingKeyError(name, keyVariable);
  // An HTTP client would refuse such a header with an error that quotes it.
  if (/[^ -~]/.test(apiKey + Object.values(headers))) {
    throw invalid(`The key for ${name}, or a header's variable, has a line break or a non-ASCII character.`);
  }
  const isOwn = rules.url !== undefined && `.${base.host}`.endsWith(`.${new URL(rules.url).host}`);
  return {
    rules: rulesFor(key, model, base.hostname),
    vendorName: rules.alias ?? key,
    model,
    base,
    isOwn,
    apiKey,
    headers,
  };
}

function variable(name: string | undefined): string | undefined {
  return (name && globalThis.process?.env[name]?.trim()) || undefined;
}

function hostAddress({ hostVariable, url = "" }: VendorRules): string | undefined {
  const host = variable(hostVariable);
  if (!host || host.includes("://")) return host;
  return `http://${host}${/:\d+/.test(host) ? "" : `:${new URL(url).port}`}`;
}

function headersFromVariables(
  rules: VendorRules,
  env: string,
  { apiKey }: Connection,
): Record<string, string> {
  const token = apiKey === undefined && variable(rules.tokenVariable);
  const lines = variable(`${env}_CUSTOM_HEADERS`)?.matchAll(/^\s*([\w-]+)\s*:(.*)$/gm) ?? [];
  const headers = [
    ["authorization", token && `Bearer ${token}`],
    ...Object.entries(rules.headerVariables ?? {}).map(([header, name]) => [header, variable(name)]),
    ...[...lines].map(([, header = "", value = ""]) => [header.toLowerCase(), value.trim()]),
  ];
  return Object.fromEntries(headers.filter(([, value]) => value));
}

/** Keeps the base's query, where Azure has its API version. */
export function urlOf(base: URL, path: string): URL {
  const url = new URL(base);
  url.pathname = `${base.pathname.replace(/\/+$/, "")}/${path}`;
  return url;
}

function invalid(message: string): AgentError {
  return new AgentError("invalid_config", message);
}
