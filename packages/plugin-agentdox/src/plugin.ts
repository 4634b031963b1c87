import type { Plugin } from "@vellumai/plugin-api";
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

  let service: Service | undefined;
  return {
    name: "agentdox",
    // After routing plugins, so that `model` is the one that takes the call.
    order: "last",
    hooks: {
      init({ host, logger }) {
        if (service) {
          throw new Error("agentdox: this plugin is already loaded. Call agentdox() for each load.");
        }
        service = new Service(host, settings, createWarn(logger));
        return service.start();
      },
      "turn-begin": (ctx) => service?.beginRun(ctx),
      "user-prompt-submit": (ctx) => service?.notePrompt(ctx),
      async "pre-model-call"(ctx) {
        const block = ctx.callSite === "mainAgent" && (await service?.blockFor(ctx));
        if (block) ctx.systemPrompt = ctx.systemPrompt ? `${ctx.systemPrompt}\n\n${block}` : block;
      },
      "turn-end": (ctx) => service?.endRun(ctx),
      async shutdown() {
        const closing = service;
        service = undefined;
        await closing?.close();
      },
    },
  };
}
