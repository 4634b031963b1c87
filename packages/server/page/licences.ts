import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const PACKAGE = /^.*node_modules\/((?:@[^/]+\/)?[^/]+)/;

/** The licence of each package that `inputs`, the files of a bundle, came from. */
export function licencesOf(inputs: readonly string[]): string {
  const found = inputs.map((input) => PACKAGE.exec(input)).filter((match) => match !== null);
  const sections = [...new Map(found.map(([folder, name]) => [name, folder]))].map(([name, folder]) => {
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    if (!file) throw new Error(`${name} has no licence file, so the page cannot include it.`);
    return `==== ${name} ====\n\n${readFileSync(join(folder, file), "utf8").trim()}\n`;
  });
  return sections.sort().join("\n");
}
