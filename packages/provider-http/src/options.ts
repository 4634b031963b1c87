import { type CommonOptions, checkOptions, commonOptions } from "@vellumai/provider-kit";
import * as z from "zod/mini";

/** Where a model that is named by a string is reached. */
export interface Connection {
  /** Replaces the vendor's address. The vendor's key variable is then not read. */
  baseUrl?: string;
  /** Replaces the vendor's key variable. */
  apiKey?: string;
}

export interface HttpOptions extends Connection, CommonOptions {
  /** Tools that the vendor runs, written as its API takes them. No gate sees their calls. */
  serverTools?: readonly Readonly<Record<string, unknown>>[];
  /** Sends every request, in place of Node's HTTP client. */
  fetch?: typeof fetch;
}

const TOOLS = "a list of the vendor's tool objects, each with its `type`";

export function checkHttpOptions(options: HttpOptions): void {
  const shapes = {
    ...commonOptions,
    baseUrl: z.string("a string"),
    apiKey: z.string("a string"),
    serverTools: z.array(z.object({ type: z.string(TOOLS) }, TOOLS), TOOLS),
    fetch: z.custom((value) => typeof value === "function", "a function"),
  };
  checkOptions("The model's options", shapes, options);
}
