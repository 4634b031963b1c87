import { OpenAPIHono } from "@hono/zod-openapi";
import { Hono, type MiddlewareHandler } from "hono";
import type { Env } from "./api/access.js";
import { approvalRoutes } from "./api/approvals.js";
import { identify } from "./api/authentication.js";
import { limitBody } from "./api/body-limits.js";
import { conversationRoutes } from "./api/conversations.js";
import { checkSite } from "./api/guards.js";
import { Refusal, refuse } from "./api/refusals.js";
import { addRoutes } from "./api/route.js";
import { suspensionRoutes } from "./api/suspensions.js";
import { transcriptRoutes } from "./api/transcript.js";
import { turnRoutes } from "./api/turns.js";
import { historyRoutes } from "./chat/history-routes.js";
import { chatRoutes } from "./chat/routes.js";
import { Streams } from "./events/streams.js";
import { addInspectorRoutes } from "./inspector/routes.js";
import type { ServerOptions } from "./options.js";
import { describeIssues, toSettings } from "./settings.js";

export type AgentServer = Hono & {
  /** The operator's bearer token. */
  readonly token: string;
  /** Refuses new requests, and ends each event stream once its running turn is over. */
  drain(): void;
};

/** Guards go on these alone, so an app that mounts the server at its root keeps its other routes. */
const GUARDED_PATHS = ["/conversations/*", "/approvals/*", "/suspensions/*", "/openapi.json"];

/** The HTTP API, as a Hono app that can be mounted under any path. */
export function createServer(options: ServerOptions): AgentServer {
  const settings = toSettings(options);
  const { runtime } = options;
  const streams = new Streams(runtime);
  const api = new OpenAPIHono<Env>({
    defaultHook: (result) => {
      if (!result.success) throw new Refusal(400, "invalid_input", describeIssues(result.error));
    },
  });
  api.onError((error, c) => refuse(error, c, settings));

  const checkOpen: MiddlewareHandler<Env> = (_, next) => {
    if (streams.isDraining) throw new Refusal(503, "draining", "The server is shutting down. Try again.");
    return next();
  };
  const site = checkSite(settings);
  for (const path of settings.chat ? [...GUARDED_PATHS, "/chat/*"] : GUARDED_PATHS) {
    api.use(path, site, checkOpen, identify(runtime, settings));
    api.on(["POST", "PATCH"], path, limitBody(settings));
  }

  api.get("/health", checkOpen, async (c) => {
    const { ok, reason } = await runtime.health();
    if (!ok) throw new Refusal(503, "unhealthy", reason ?? "No turns are being run.");
    return c.json({ status: "ok" });
  });
  const tables = [conversationRoutes, transcriptRoutes, turnRoutes, approvalRoutes, suspensionRoutes];
  if (settings.chat) tables.push(chatRoutes, historyRoutes);
  for (const routes of tables) addRoutes(api, streams, routes);
  if (settings.inspector) addInspectorRoutes(api, settings.inspector, site);

  api.openAPIRegistry.registerComponent("securitySchemes", "bearer", { type: "http", scheme: "bearer" });
  api.doc31("/openapi.json", {
    openapi: "3.1.0",
    info: { title: "Vellum agent API", version: "1" },
    servers: [{ url: "." }],
    security: [{ bearer: [] }],
  });

  const app = new Hono().route("/", api);
  // A 202 promises that the turn will run, even if this process dies first and another takes its place.
  const stopResuming = settings.autoResume ? runtime.autoResume() : undefined;
  const drain = (): void => {
    stopResuming?.();
    streams.drain();
  };
  return Object.assign(app, { token: settings.token, drain });
}
