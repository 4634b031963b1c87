import type { Host, Plugin } from "@vellumai/plugin-api";
import * as z from "zod/mini";
import { type AudienceOptions, audienceShape } from "./audience.js";
import { type ConnectionOptions, connectionShape, isConfigured, parse } from "./options.js";
import { Service } from "./service.js";
import { createWarn } from "./warnings.js";

export interface AgentdoxOptions extends ConnectionOptions, AudienceOptions {}

const pluginOptions = z.strictObject({ ...connectionShape, ...audienceShape });

/** Gives every model the same project knowledge, and records finished turns. Inert without a URL and token. */
export function agentdox(options: AgentdoxOptions = {}): Plugin {
  const settings = parse(pluginOptions, options, "options");
  if (!isConfigured(settings)) return { name: "agentdox" };

  const services = new WeakMap<Host, Service>();
  return {
    name: "agentdox",
    // After plugins that replace the system prompt.
    order: "last",
    hooks: {
      init({ host, logger, tenantId }) {
        const service = new Service(host, tenantId, settings, createWarn(logger));
        services.set(host, service);
        return service.start();
      },
      "turn-begin": (ctx) => services.get(ctx.host)?.beginRun(ctx),
      async "pre-model-call"(ctx) {
        const block = ctx.callSite === "mainAgent" && (await services.get(ctx.host)?.blockFor(ctx));
        if (block) ctx.systemPrompt = ctx.systemPrompt ? `${ctx.systemPrompt}\n\n${block}` : block;
      },
      async retrieve(ctx) {
        if (await services.get(ctx.host)?.refresh(ctx)) ctx.redraft = true;
      },
      "turn-end": (ctx) => services.get(ctx.host)?.endRun(ctx),
      shutdown: (ctx) => services.get(ctx.host)?.close(),
    },
  };
}
