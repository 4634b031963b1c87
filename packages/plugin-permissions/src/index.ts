import type { Plugin, PluginStore } from "@vellumai/plugin-api";
import { appliesTo, type PermissionsOptions, readOptions } from "./options.js";

export type { Patterns, PermissionsOptions, Rule, RuleObject } from "./options.js";

/** A gate that runs low-risk tools, asks about the rest, and follows allow, ask and deny rules. */
export function permissions(options: PermissionsOptions = {}): Plugin {
  const policy = readOptions(options);
  const rules = [...policy.deny, ...policy.ask];
  let store: PluginStore;
  return {
    name: "permissions",
    order: "last",
    hooks: {
      init({ host }) {
        store = host.store;
      },
      "pre-tool-use"(ctx) {
        const { tool } = ctx;
        // There is nothing that a person could agree to.
        if (!tool) return { decision: { type: "reject", reason: "There is no such tool." } };
        if (policy.readOnly && !tool.readOnly) {
          return {
            decision: { type: "forbid", reason: `Read-only mode is on, and ${tool.name} may make changes.` },
          };
        }
        if (ctx.riskLevel === "low" && !rules.some((rule) => appliesTo(rule, tool))) return;
        return import("./gate.js").then(({ gate }) => gate(ctx, tool, policy, store));
      },
    },
  };
}

export default permissions;
