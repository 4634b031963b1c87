import { resolve } from "node:path";
import type { Host, Plugin } from "@vellumai/plugin-api";
import * as z from "zod/mini";
import { findSkills, type SkillPlugin } from "./find.js";
import type { Skill } from "./skill-file.js";

export { findSkills, type SkillPlugin, type SkillProblem } from "./find.js";
export type { Skill } from "./skill-file.js";

export interface SkillsOptions {
  /** Each is a skill, or has skills in it. Where two skills share a name, the earlier folder's wins. */
  folders?: readonly string[];
  /** Plugins that may have skills. Each such skill also has the name `plugin:skill`. */
  plugins?: readonly SkillPlugin[];
  /** The most that the list of skills may add to a request: 10,000 characters. */
  catalogChars?: number;
}

const schema = z.strictObject({
  folders: z._default(
    z.array(
      z.string("must be a path").check(z.minLength(1, "must not be empty")),
      "must be a list of folders",
    ),
    [],
  ),
  plugins: z._default(
    z.array(z.object({ name: z.string(), dir: z.string() }), "must be a list of { name, dir }"),
    [],
  ),
  catalogChars: z._default(z.int("must be a whole number").check(z.gte(0, "must not be negative")), 10_000),
});

/** Shows the model the names and descriptions of skills, and lets it load one. With no skills, it adds nothing. */
export function skills(options: SkillsOptions = {}): Plugin {
  const { data, error } = schema.safeParse(options);
  if (error) {
    const [issue] = error.issues as [z.core.$ZodIssue];
    const [name, problem] =
      issue.code === "unrecognized_keys"
        ? [issue.keys[0], "is unknown"]
        : [issue.path.join("."), issue.message];
    throw new TypeError(`Plugin "skills": option "${name}" ${problem}.`);
  }
  const folders = data.folders.map((folder) => resolve(folder));
  const skillsOf = new WeakMap<Host, readonly Skill[]>();
  return {
    name: "skills",
    hooks: {
      async init({ host, logger }) {
        const found = await findSkills(folders, data.plugins);
        for (const { file, message } of found.problems) logger.warn({ file }, `${file}: ${message}`);
        skillsOf.set(host, found.skills);
        if (found.skills.length === 0) return;
        const { defineTools } = await import("./tools.js");
        for (const tool of defineTools(found.skills, data.catalogChars)) host.tools.add(tool);
      },
      async "user-prompt-submit"(ctx) {
        if (ctx.prompt.startsWith("/"))
          (await import("./load.js")).loadInvoked(skillsOf.get(ctx.host) ?? [], ctx);
      },
    },
  };
}

export default skills;
