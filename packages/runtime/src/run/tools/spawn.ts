import type { SpawnOptions } from "@vellumai/plugin-api";
import * as z from "zod/mini";
import { assertShape, checked, within } from "../../errors/shape.js";
import { isBlank } from "../../log/blocks.js";
import { frozenCopy } from "../../log/plain.js";
import type { SubagentTask } from "../../log/turn.js";
import type { Catalog } from "../../plugins/catalog.js";
import { type CompiledSchema, compileSchema } from "../../plugins/schema.js";
import type { Run } from "../run.js";

const spawnShape = z.strictObject({
  prompt: z.string().check(z.refine((prompt) => !isBlank(prompt), "it is empty")),
  tools: z.optional(z.array(z.string())),
  systemPrompt: z.optional(z.nullable(z.string())),
  modelProfile: z.optional(z.string()),
  output: z.optional(z.unknown()),
} satisfies Record<keyof SpawnOptions, unknown>);

export interface Spawn {
  /** As it is stored. */
  readonly task: SubagentTask;
  readonly outputSchema: CompiledSchema | undefined;
}

export function checkSpawn(run: Run, options: SpawnOptions, offered: Catalog): Spawn {
  return checked("invalid_input", "spawn() was given bad options", () => {
    assertShape(spawnShape, options);
    const { tools, output, ...task } = options;
    within("tools", () => run.plugins.catalog.assertHas(tools));
    const allowed = offered.names.filter((name) => tools?.includes(name) ?? true);
    run.engine.profiles.assertHas(task.modelProfile);
    const showsAllTools = tools ? true : run.options.showsAllTools;
    const outputSchema = output === undefined ? undefined : within("output", () => compileSchema(output));
    const stored = { ...task, tools: allowed, showsAllTools, outputSchema: outputSchema?.json };
    return { task: frozenCopy(stored), outputSchema };
  });
}
