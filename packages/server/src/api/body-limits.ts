import type { MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { Settings } from "../options.js";
import type { Env } from "./access.js";
import { Refusal } from "./refusals.js";

/** A parsed value takes up to fifty times the memory of its text, so a limit on bytes is not enough. */
const MAX_VALUES = 250_000;

export function limitBody({ limits: { maxBodyBytes } }: Settings): MiddlewareHandler<Env> {
  const limitBytes = bodyLimit({
    maxSize: maxBodyBytes,
    onError: () => {
      throw new Refusal(413, "body_too_large", `A request body can have at most ${maxBodyBytes} bytes.`);
    },
  });
  return (c, next) => {
    const { url, method, headers } = c.req.raw;
    // bodyLimit copies a request of unknown length, and the Node adapter's stand-in cannot be copied.
    if (!headers.has("Content-Length") || headers.has("Transfer-Encoding")) {
      const { body, signal } = c.req.raw;
      c.req.raw = new Request(url, { method, headers, body, signal, duplex: "half" });
    }
    return limitBytes(c, async () => {
      // A body that breaks off is refused by the route, which reads it again.
      if (hasTooManyValues(await c.req.text().catch(() => ""))) {
        throw new Refusal(
          413,
          "body_too_large",
          `A request body can have at most ${MAX_VALUES} JSON values.`,
        );
      }
      await next();
    });
  };
}

/** Counts the brackets and commas outside strings, without parsing. */
function hasTooManyValues(json: string): boolean {
  if (json.length <= MAX_VALUES) return false;
  let isInString = false;
  let count = 0;
  for (let index = 0; index < json.length && count <= MAX_VALUES; index++) {
    const char = json[index];
    if (char === "\\") index++;
    else if (char === '"') isInString = !isInString;
    else if (!isInString && (char === "," || char === "[" || char === "{")) count++;
  }
  return count > MAX_VALUES;
}
