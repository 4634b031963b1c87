import { isIP } from "node:net";
import type { MiddlewareHandler } from "hono";
import { cors } from "hono/cors";
import type { Settings } from "../options.js";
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
