import { resolve } from "node:path";
import type { Plugin } from "@vellumai/plugin-api";
import * as z from "zod/mini";
import { findSkills } from "./find.js";

export { findSkills, type SkillProblem } from "./find.js";
export type { Skill } from "./skill-file.js";

export interface SkillsOptions {
  /** Each is a skill, or has skills in it. Where two skills share a name, the earlier folder's wins. */
  folders?: readonly string[];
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
  return {
    name: "skills",
    hooks: {
      async init({ host, logger }) {
        const found = await findSkills(folders);
        for (const { file, message } of found.problems) logger.warn({ file }, `${file}: ${message}`);
        const offered = found.skills.filter(({ isHidden }) => !isHidden);
        if (offered.length === 0) return;
        const { defineTools } = await import("./tools.js");
        for (const tool of defineTools(offered, data.catalogChars)) host.tools.add(tool);
      },
    },
  };
}

export default skills;
