import { isIP } from "node:net";
import type { MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { cors } from "hono/cors";
import { timingSafeEqual } from "hono/utils/buffer";
import type { Caller, Settings } from "../options.js";
import type { Env } from "./access.js";
import { Refusal } from "./refusals.js";

/** Stops pages on other sites, both those that call us directly and those that point a name at us. */
export function checkSite({ allowedHosts = [], allowedOrigins = [] }: Settings): MiddlewareHandler<Env> {
  const allowOrigin = cors({ origin: [...allowedOrigins], credentials: true, maxAge: 600 });
  return (c, next) => {
    c.header("Cache-Control", "no-store");
    c.header("X-Content-Type-Options", "nosniff");
    const { hostname, host } = new URL(c.req.url);
    // Nobody can rebind an address, so only names need a list.
    const isAddress = isIP(hostname.replace(/^\[|\]$/g, "")) !== 0;
    if (!isAddress && hostname !== "localhost" && !allowedHosts.includes(hostname)) {
      throw new Refusal(403, "host_not_allowed", `The host "${hostname}" is not in allowedHosts.`);
    }
    const origin = c.req.header("Origin");
    if (origin === undefined || origin === `http://${host}` || origin === `https://${host}`) return next();
    if (allowedOrigins.includes(origin)) return allowOrigin(c, next);
    throw new Refusal(403, "origin_not_allowed", `The origin "${origin}" is not in allowedOrigins.`);
  };
}

export function identify(settings: Settings): MiddlewareHandler<Env> {
  return async (c, next) => {
    c.set("caller", await callerOf(c.req.raw, settings));
    await next();
  };
}

async function callerOf(request: Request, settings: Settings): Promise<Caller> {
  const { token, userId, readsAllUsers, authenticate } = settings;
  const bearer = /^Bearer +(\S+)$/i.exec(request.headers.get("Authorization") ?? "")?.[1];
  if (bearer && (await timingSafeEqual(token, bearer, (text) => text))) {
    return { userId, isOperator: true, readsAllUsers };
  }

  const found = await authenticate?.(request);
  if (!found) throw new Refusal(401, "unauthorized", "Send a valid `Authorization: Bearer` header.");
  const caller = typeof found === "string" ? { userId: found } : found;
  const isNamed = typeof caller.userId === "string" && caller.userId !== "";
  if (isNamed || (caller.isOperator === true && !("userId" in caller))) return caller;
  throw new Error("authenticate() must give a non-empty string as userId, or an operator with no userId.");
}

export function limitBody({ limits: { maxBodyBytes } }: Settings): MiddlewareHandler<Env> {
  const limit = bodyLimit({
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
    return limit(c, next);
  };
}
