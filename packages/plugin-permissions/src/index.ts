import type { Plugin } from "@vellumai/plugin-api";
import { appliesTo, type PermissionsOptions, readOptions, strayNames } from "./options.js";
import { matchesWildcard } from "./patterns/wildcard.js";

export type { Patterns, PermissionsOptions, Rule, RuleObject } from "./options.js";

/** A gate that runs low-risk tools, asks about the rest, and follows allow, ask and deny rules. */
export function permissions(options: PermissionsOptions = {}): Plugin {
  const policy = readOptions(options);
  const rules = [...policy.deny, ...policy.ask];
  const watched = ["command", ...policy.pathArguments];
  const allowedNames = policy.allow.flatMap(({ tool = [], path, command, input }) =>
    path || command || input ? [] : tool,
  );
  let gate: typeof import("./gate.js").gate | undefined;
  return {
    name: "permissions",
    order: "last",
    hooks: {
      init({ host, logger }) {
        for (const tool of strayNames(policy, host.tools.list())) {
          logger.warn({ tool }, `A deny or ask rule names the tool "${tool}", but no tool has that name.`);
        }
      },
      "pre-tool-use"(ctx) {
        const { tool } = ctx;
        // The runtime refuses such a call itself, and names the nearest tool.
        if (!tool) return;
        if (policy.readOnly && !tool.readOnly) {
          return {
            decision: { type: "forbid", reason: `Read-only mode is on, and ${tool.name} may make changes.` },
          };
        }
        // Most calls have nothing that a rule could bear on, and are decided without touching the disk.
        const isPlain =
          (ctx.riskLevel === "low" || allowedNames.some((pattern) => matchesWildcard(pattern, tool.name))) &&
          tool.plugin !== "workspace" &&
          !rules.some((rule) => appliesTo(rule, tool.name)) &&
          !watched.some((name) => name in ctx.call.input);
        if (isPlain) return;
        if (gate) return gate(ctx, tool, policy);
        return import("./gate.js").then((loaded) => {
          gate = loaded.gate;
          return gate(ctx, tool, policy);
        });
      },
    },
  };
}

export default permissions;
