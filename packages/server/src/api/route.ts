import { type OpenAPIHono, type RouteConfig, z } from "@hono/zod-openapi";
import type { RuntimeMethods } from "@vellumai/runtime";
import type { Context } from "hono";
import type { Streams } from "../events/streams.js";
import type { Caller, Settings } from "../options.js";
import type { Access, Env } from "./access.js";
import { id, type JsonContent, refusal } from "./schemas.js";

/** What every handler is given. */
export interface RouteContext {
  c: Context<Env>;
  caller: Caller;
  access: Access;
  /** The caller's tenant, or else the runtime itself. */
  runtime: RuntimeMethods;
  settings: Settings;
  streams: Streams;
}

type Fields = Record<string, z.ZodType>;
type ParamsIn<Path> = Path extends `${string}{${infer Name}}${infer Rest}` ? Name | ParamsIn<Rest> : never;
type JsonIn<Responses> = Responses extends { 200: JsonContent<infer Schema> } ? z.input<Schema> : never;

interface Route<Path, Query extends Fields, Headers extends Fields, Body, Responses> {
  description?: string;
  query?: Query;
  headers?: Headers;
  body?: JsonContent<z.ZodType<Body>> & { required?: false };
  /** Besides a refusal. */
  responses: Responses;
  /** Runs once the request has been checked. A value is sent as JSON, and nothing as 204. */
  handle(
    request: RouteContext & {
      params: Record<ParamsIn<Path>, string>;
      query: z.output<z.ZodObject<Query>>;
      headers: z.output<z.ZodObject<Headers>>;
      body: Body;
    },
  ): Promise<Response | JsonIn<Responses> | void>;
}

/** Routes by their `operationId`. */
export type Routes = Record<
  string,
  { line: string } & Route<never, Fields, Fields, unknown, RouteConfig["responses"]>
>;

/** Declares a route once, for its checks, its handler's types and the OpenAPI document. */
export function route<
  Line extends `${"GET" | "POST" | "PATCH" | "DELETE"} /${string}`,
  Query extends Fields,
  Headers extends Fields,
  Body,
  Responses extends RouteConfig["responses"],
>(line: Line, definition: Route<Line, Query, Headers, Body, Responses>): Routes[string] {
  return { line, ...definition } as Routes[string];
}

export function addRoutes(api: OpenAPIHono<Env>, streams: Streams, routes: Routes): void {
  for (const [operationId, definition] of Object.entries(routes)) {
    const { line, description, query, headers, body, responses, handle } = definition;
    const [method, path] = line.split(" ") as [string, string];
    const params = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => [name, id]);
    const config = {
      method: method.toLowerCase(),
      path,
      operationId,
      description,
      request: {
        params: params.length > 0 ? z.object(Object.fromEntries(params)) : undefined,
        query: query && z.object(query),
        headers: headers && z.object(headers),
        body: body && { required: true, ...body },
      },
      responses: { ...responses, default: refusal },
    };
    api.openapi(config as RouteConfig, async (c: Context<Env>) => {
      const { access } = c.var;
      const { caller, runtime, settings } = access;
      const [params, query, headers, body] = ["param", "query", "header", "json"].map((part) =>
        c.req.valid(part as never),
      ) as [never, never, never, never];
      const context: RouteContext = { c, caller, access, runtime, settings, streams };
      const reply = await handle({ ...context, params, query, headers, body });
      if (reply === undefined) return c.body(null, 204);
      return reply instanceof Response ? reply : c.json(reply);
    });
  }
}
