import { z } from "@hono/zod-openapi";
import type { Suspension } from "@vellumai/plugin-api";
import { type SuspensionAnswer, suspensionForEndUser, type Turn } from "@vellumai/runtime";
import type { Context } from "hono";
import type { Streams } from "../events/streams.js";
import type { Caller, Settings } from "../options.js";
import { type Api, checkFields, defined, type Env, OPERATOR, owns, readableUser, sees } from "./access.js";
import { Refusal } from "./refusals.js";
import { answering, respondWithTurn } from "./respond.js";
import { id, json, refusals, resolution, suspension, turnResponses, waitQuery } from "./schemas.js";

export function addSuspensionRoutes(api: Api, settings: Settings, streams: Streams): void {
  async function canResolve(caller: Caller, found: Suspension): Promise<boolean> {
    if (found.resolver === "user") return owns(caller, found);
    if (found.resolver === OPERATOR && caller.isOperator === true && owns(caller, found)) return true;
    return (await settings.canResolve?.(caller, found)) === true;
  }

  /** The conversation's owner may cancel any of its suspensions, as they may the whole turn. */
  async function answer(c: Context<Env>, id: string, start: () => Turn, isCancel: boolean): Promise<never> {
    const { caller, runtime } = c.var;
    const found = await runtime.suspensions.get(id);
    const isAllowed =
      found !== null && ((isCancel && owns(caller, found)) || (await canResolve(caller, found)));
    const request = answering(caller, "suspension", found, isAllowed);
    return respondWithTurn(c, settings, streams, { ...request, start });
  }

  api.openapi(
    {
      method: "get",
      path: "/suspensions",
      operationId: "listSuspensions",
      request: {
        query: z.object({
          conversationId: id.optional(),
          resolver: id
            .optional()
            .describe("Also lists other users' calls that you may resolve in this role."),
        }),
      },
      responses: {
        200: json(
          z.object({ suspensions: z.array(suspension.extend({ canResolve: z.boolean() })) }),
          "The open ones, oldest first.",
        ),
        ...refusals,
      },
    },
    async (c) => {
      const { caller, runtime } = c.var;
      const { conversationId, resolver } = c.req.valid("query");
      const userId = resolver ? undefined : readableUser(caller);
      const suspensions = [];
      for (const each of await runtime.suspensions.list(defined({ conversationId, userId }))) {
        if (resolver && each.resolver !== resolver) continue;
        if (await canResolve(caller, each)) suspensions.push({ ...each, canResolve: true });
        else if (sees(caller, each)) {
          suspensions.push({ ...(caller.isOperator ? each : suspensionForEndUser(each)), canResolve: false });
        }
      }
      return c.json({ suspensions } as never, 200);
    },
  );

  api.openapi(
    {
      method: "get",
      path: "/suspensions/callback",
      operationId: "finishSignIn",
      description:
        "Where a browser returns from OAuth. Resolves the caller's suspension whose data has this `state`.",
      request: { query: z.object({ state: id }) },
      responses: { 200: { description: "A line of text for the user." }, ...refusals },
    },
    async (c) => {
      const { caller, runtime } = c.var;
      const { state, code, iss, error } = c.req.query();
      const open = await runtime.suspensions.list(defined({ userId: readableUser(caller) }));
      const found = open.find(({ data }) => Object(data).state === state);
      // Whoever was sent another's link must not sign that person in to their own account.
      if (!found || !(await canResolve(caller, found))) {
        throw new Refusal(404, "suspension_not_found", "You have no sign-in that waits for this link.");
      }
      const result = defined({ state, code, iss, error });
      await runtime.suspensions.resolve(found.id, { by: caller.userId, result } as SuspensionAnswer).accepted;
      return c.text("You can close this page, and go back to the conversation.") as never;
    },
  );

  api.openapi(
    {
      method: "post",
      path: "/suspensions/{id}",
      operationId: "resolveSuspension",
      request: {
        params: z.object({ id }),
        query: waitQuery,
        body: { ...json(resolution, "Either `result` or `error`, once."), required: true },
      },
      responses: turnResponses,
    },
    (c) => {
      const { caller, runtime } = c.var;
      const { id } = c.req.valid("param");
      const body = c.req.valid("json");
      checkFields(settings, caller, body);
      const start = () => runtime.suspensions.resolve(id, { by: caller.userId, ...body } as SuspensionAnswer);
      return answer(c, id, start, false);
    },
  );

  api.openapi(
    {
      method: "post",
      path: "/suspensions/{id}/cancel",
      operationId: "cancelSuspension",
      description: "Ends the call with an error, and lets its turn go on.",
      request: { params: z.object({ id }), query: waitQuery },
      responses: turnResponses,
    },
    (c) => {
      const { id } = c.req.valid("param");
      return answer(c, id, () => c.var.runtime.suspensions.cancel(id), true);
    },
  );
}
