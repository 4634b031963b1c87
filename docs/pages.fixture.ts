import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { root } from "../scripts/workspace.mjs";

const readmesIn = (folder) => readdirSync(join(root, folder)).map((name) => `${folder}/${name}/README.md`);

/** The manual, and the READMEs beside the code, as paths from the repository's root. */
export const pages = [
  "README.md",
  "scripts/README.md",
  ...readdirSync(join(root, "docs"), { recursive: true }).map((name) => `docs/${name}`),
  ...readmesIn("packages"),
  ...readmesIn("examples"),
].filter((page) => page.endsWith(".md") && existsSync(join(root, page)));
