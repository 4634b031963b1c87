import { rulesFor, VENDOR_NAMES, type VendorRules } from "@vellumai/provider-kit";
import { AgentError } from "@vellumai/runtime";
import type { Connection } from "./options.js";

export class MissingKeyError extends AgentError {
  constructor(model: string, variable: string) {
    super("invalid_config", `${model} needs a key: set ${variable}.`);
  }
}

export interface Endpoint {
  readonly vendor: VendorRules;
  readonly vendorName: string;
  readonly model: string;
  readonly base: URL;
  /** True at the vendor's own address, or a regional one. */
  readonly isOwn: boolean;
  /** Empty if the server is to be sent none. */
  readonly apiKey: string;
}

/** Reads `vendor/id`. A vendor's key variable goes only to that vendor, or to its own `_BASE_URL` variable. */
export function endpointOf(name: string, connection: Connection): Endpoint {
  const [, prefix = "", model = ""] = /^([^/]+)\/(.+)$/.exec(String(name).trim()) ?? [];
  const key = prefix.toLowerCase();
  if (!VENDOR_NAMES.includes(key)) {
    const known = VENDOR_NAMES.join(", ");
    throw invalid(`Write the model "${name}" as provider/id, where the provider is one of: ${known}.`);
  }

  const vendor = rulesFor(key, model);
  const env = globalThis.process?.env ?? {};
  const keyVariable = `${vendor.env}_API_KEY`;
  const home = env[`${vendor.env}_BASE_URL`]?.trim() || vendor.url;
  const address = connection.baseUrl ?? home;
  if (address === undefined) throw invalid(`${name} needs a base URL, such as http://localhost:8080/v1.`);
  const base = URL.parse(address);
  if (!base || !/^https?:$/.test(base.protocol) || base.username || base.password) {
    throw invalid(`The base URL of ${name} must start with http:// or https://, and hold no password.`);
  }
  // The vendors' own clients take these addresses without their version.
  if (vendor.protocol === "messages" || vendor.reportsWindow) {
    base.pathname = base.pathname.replace(/(\/v1)?\/*$/, "/v1");
  }

  const isAt = (url?: string): boolean => URL.parse(url ?? "")?.origin === base.origin;
  const apiKey = (connection.apiKey ?? (isAt(home) ? env[keyVariable] : undefined) ?? "").trim();
  if (apiKey === "" && isAt(vendor.url) && !vendor.isLocal) throw new MissingKeyError(name, keyVariable);
  // An HTTP client would refuse such a header with an error that quotes it.
  if (/[^ -~]/.test(apiKey)) throw invalid(`The key for ${name} has a line break or a non-ASCII character.`);
  const isOwn = vendor.url !== undefined && `.${base.host}`.endsWith(`.${new URL(vendor.url).host}`);
  return {
    vendor: rulesFor(key, model, base.hostname),
    vendorName: vendor.alias ?? key,
    model,
    base,
    isOwn,
    apiKey,
  };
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
