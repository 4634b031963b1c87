import { AsyncResource } from "node:async_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import type { Runtime } from "@vellumai/runtime";
import type { MiddlewareHandler } from "hono";
import { timingSafeEqual } from "hono/utils/buffer";
import type { Caller, Settings } from "../options.js";
import { Access, type Env } from "./access.js";
import { Refusal } from "./refusals.js";

/** The fields that decide what a caller may read. */
const IDENTITY = ["tenantId", "userId", "isOperator", "readsAllUsers"] as const;

/** Names the caller, and checks again before a slow request is answered. */
export function identify(runtime: Runtime, settings: Settings): MiddlewareHandler<Env> {
  const { reauthenticateMs } = settings.limits;
  return async (c, next) => {
    const request = c.req.raw;
    const caller = await findCaller(request, settings);
    if (!caller) throw unauthorized();
    const isAllowed = (): Promise<boolean> => isStillCaller(caller, request, settings);
    // Bound, because a session may be kept in the request's async context.
    c.set("access", new Access(caller, runtime, settings, AsyncResource.bind(isAllowed)));
    const began = performance.now();
    await next();

    if (performance.now() - began > reauthenticateMs && !(await isAllowed())) {
      void c.res.body?.cancel();
      throw unauthorized();
    }
    // Compression middleware would otherwise hold every event back until the stream ends.
    if (c.res.headers.get("Content-Type")?.startsWith("text/event-stream"))
      c.res.headers.set("Cache-Control", "no-store, no-transform");
  };
}

function unauthorized(): Refusal {
  return new Refusal(401, "unauthorized", "Sign in, or send a valid `Authorization: Bearer` header.");
}

async function findCaller(request: Request, settings: Settings): Promise<Caller | undefined> {
  const { token, userId, readsAllUsers, authenticate } = settings;
  const bearer = /^Bearer +(\S+)$/i.exec(request.headers.get("Authorization") ?? "")?.[1];
  if (bearer && (await timingSafeEqual(token, bearer, (text) => text))) {
    return { userId, isOperator: true, readsAllUsers };
  }

  const found = await authenticate?.(request);
  if (!found) return undefined;
  const caller = typeof found === "string" ? { userId: found } : { ...found };
  // A look-up that failed must not pass for a caller with no tenant.
  if ("tenantId" in caller && (typeof caller.tenantId !== "string" || caller.tenantId === "")) {
    throw new Error("authenticate() must give a non-empty string as tenantId, or leave the key out.");
  }
  const isNamed = typeof caller.userId === "string" && caller.userId !== "";
  if (isNamed || (caller.isOperator === true && !("userId" in caller))) return caller;
  throw new Error("authenticate() must give a non-empty string as userId, or an operator with no userId.");
}

/** False also if `authenticate` throws or hangs. */
async function isStillCaller(caller: Caller, request: Request, settings: Settings): Promise<boolean> {
  const timeout = sleep(settings.limits.reauthenticateMs, undefined, { ref: false });
  const now = await Promise.race([findCaller(request, settings), timeout]).catch(settings.onError);
  return now !== undefined && IDENTITY.every((field) => now[field] === caller[field]);
}
