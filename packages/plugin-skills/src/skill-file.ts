import { basename, dirname, join } from "node:path";
import { parse } from "yaml";
import { readText } from "./text.js";

const MAX_BYTES = 1024 * 1024;
const FRONT_MATTER = /^\s*---[ \t]*\n(.*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|$)/s;
const NAME = /^[\p{L}\p{N}][\p{L}\p{N} _.:-]{0,63}$/u;
/** A field whose value starts with no quote or block sign, and the indented lines that continue it. */
const PLAIN_DESCRIPTION = /^(description:)[ \t]+([^\s"'|>].*(?:\n+[ \t]+\S.*)*)/gim;
const ANY_FIELD = /^([\w-]+:)[ \t]*([^\s|>].*(?:\n+[ \t]+\S.*)*)/gm;
/** The entry of a plugin's folder that a path leads into. Its data and its JSON files may hold secrets. */
const SHARED = /(?:\$\{(?:CLAUDE_)?PLUGIN_ROOT\}|\.\.\/\.\.)\/([\w-]+(?:\.[\w-]+)*)/g;
const PRIVATE = /^data$|\.json$/i;

export interface Skill {
  /** What the model is shown: its own name, or its full name if another skill has the same. */
  readonly name: string;
  /** `plugin:name` for a plugin's skill, and otherwise its name. */
  readonly fullName: string;
  /** The folder of the plugin that brought it, with links resolved. */
  readonly pluginDir?: string;
  /** What it refers to in that folder, outside its own. */
  readonly shared: readonly string[];
  /** On one line. */
  readonly description: string;
  /** Its folder, with links resolved. */
  readonly dir: string;
  /** Its SKILL.md. */
  readonly file: string;
  /** More words to find it by. */
  readonly hints: string;
  /** True if it has `disable-model-invocation`, so that the model is not told of it. */
  readonly isHidden: boolean;
  /** False if it has `user-invocable: false`, so that `/name` does not load it. */
  readonly isUserInvocable: boolean;
}

/** Throws with the cause if the skill cannot be used. Fields that would grant something are never read. */
export function readSkill(file: string, pluginDir?: string): { skill: Skill; body: string } {
  const text = readText(file, MAX_BYTES);
  const [header, yaml = ""] = FRONT_MATTER.exec(text) ?? [];
  if (header === undefined) throw new Error('It does not start with front matter between two "---" lines.');
  const fields = Object.fromEntries(
    Object.entries(fieldsOf(yaml)).map(([key, value]) => [key.toLowerCase(), value]),
  );
  const description = oneLine(fields.description);
  if (description === "")
    throw new Error('It has no "description", so the model could not tell when to use it.');

  const dir = dirname(file);
  const named = [...text.matchAll(SHARED)]
    .map(([, entry = ""]) => entry)
    .filter((entry) => !PRIVATE.test(entry));
  const name = NAME.test(oneLine(fields.name)) ? oneLine(fields.name) : oneLine(basename(dir));
  const skill = {
    name,
    fullName: name,
    pluginDir,
    shared: pluginDir ? [...new Set(["skills", ...named])].map((entry) => join(pluginDir, entry)) : [],
    description,
    dir,
    file,
    hints: oneLine([fields.when_to_use, Object(fields.metadata).vellum?.["activation-hints"]].flat()),
    isHidden: /^(true|yes|on)$/i.test(oneLine(fields["disable-model-invocation"])),
    isUserInvocable: !/^(false|no|off)$/i.test(oneLine(fields["user-invocable"])),
  };
  return { skill, body: text.slice(header.length).trim() };
}

/** Authors write prose, in which a colon would be a YAML error, and a `#` would silently end the text. */
function fieldsOf(yaml: string): Record<string, unknown> {
  const quoting = (fields: RegExp): Record<string, unknown> => {
    const quote = (_: string, key: string, value: string): string =>
      `${key} ${JSON.stringify(value.trim().replace(/^(["'])(.*)\1$/s, "$2"))}`;
    const source = yaml.replaceAll("\t", "  ").replaceAll("\u00a0", " ").replace(fields, quote);
    return Object(parse(source, { schema: "failsafe", uniqueKeys: false, logLevel: "error" }));
  };
  try {
    const fields = quoting(PLAIN_DESCRIPTION);
    if (Object.keys(fields).some((key) => /^description$/i.test(key))) return fields;
  } catch {}
  try {
    return quoting(ANY_FIELD);
  } catch (error) {
    throw new Error(`Its front matter is not valid YAML: ${(error as Error).message.split(":\n")[0]}`);
  }
}

function oneLine(value: unknown): string {
  const texts = [value].flat().filter((item) => typeof item === "string");
  return texts
    .join(" ")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .normalize()
    .toWellFormed();
}
