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

/** Names the caller, and keeps checking for as long as a stream or a slow request stays open. */
export function identify(runtime: Runtime, settings: Settings): MiddlewareHandler<Env> {
  const { reauthenticateMs } = settings.limits;
  return async (c, next) => {
    const request = c.req.raw;
    const caller = await findCaller(request, settings);
    if (!caller) throw unauthorized();
    c.set("access", new Access(caller, runtime, settings));
    const began = performance.now();
    await next();

    const isAllowed = (): Promise<boolean> => isStillCaller(caller, request, settings);
    if (performance.now() - began > reauthenticateMs && !(await isAllowed())) {
      void c.res.body?.cancel();
      throw unauthorized();
    }
    if (!c.res.headers.get("Content-Type")?.startsWith("text/event-stream") || !c.res.body) return;
    // Bound, because a session may be kept in the request's async context.
    c.res = new Response(whileAllowed(c.res.body, AsyncResource.bind(isAllowed), reauthenticateMs), c.res);
    // Compression middleware would otherwise hold every event back until the stream ends.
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

function whileAllowed(
  body: ReadableStream<Uint8Array>,
  isAllowed: () => Promise<boolean>,
  everyMs: number,
): ReadableStream<Uint8Array> {
  const reader = body.getReader();
  const check = async (): Promise<unknown> => (await isAllowed()) || reader.cancel().catch(() => {});
  // Begun by the first read, since nothing reads or cancels the body of a HEAD request.
  let timer: NodeJS.Timeout | undefined;
  const stopChecking = (): void => clearInterval(timer);
  reader.closed.then(stopChecking, stopChecking);
  return new ReadableStream(
    {
      async pull(controller) {
        timer ??= setInterval(check, everyMs).unref();
        const { done, value } = await reader.read();
        if (!done) return controller.enqueue(value);
        stopChecking();
        controller.close();
      },
      cancel: (reason) => reader.cancel(reason),
    },
    { highWaterMark: 0 },
  );
}
