import type { Plugin } from "@vellumai/plugin-api";
import * as z from "zod/mini";
import { Malformed } from "../errors/errors.js";
import { assertShape, checked, functionShape, idShape } from "../errors/shape.js";
import { HOOK_NAMES } from "../hooks/definitions.js";
import { refuseMistakenKeys } from "./names.js";

const pluginShape = z.object({
  name: idShape,
  hooks: z.optional(
    z.strictObject(Object.fromEntries(HOOK_NAMES.map((name) => [name, z.optional(functionShape)])), {
      error: (issue) =>
        issue.code === "unrecognized_keys"
          ? `there is no hook "${issue.keys[0]}"; the hooks are ${HOOK_NAMES.join(", ")}`
          : undefined,
    }),
  ),
  tools: z.optional(z.array(z.unknown())),
  order: z.optional(z.enum(["first", "last"])),
  critical: z.optional(z.boolean()),
  instrument: z.optional(functionShape),
});

const ALIASES = { critical: /^(iscritical|failclosed)$/, hooks: /^hook$/, tools: /^tool$/ };

export function assertPlugin(plugin: Plugin): void {
  checked("invalid_plugin", `Plugin "${plugin?.name ?? "(unnamed)"}" is invalid`, () => {
    if (typeof plugin === "function") throw new Malformed("it is a factory; call it to get the plugin");
    assertShape(pluginShape, plugin);
    const stray = HOOK_NAMES.find((name) => Object.hasOwn(plugin, name));
    if (stray) throw new Malformed("hooks go under `hooks`", [stray]);
    refuseMistakenKeys(plugin, Object.keys(pluginShape.shape), ALIASES);
  });
}
