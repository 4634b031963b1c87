import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { root } from "../scripts/workspace.mjs";
import { pages } from "./pages.fixture.js";

const proseOf = (file) => readFileSync(file, "utf8").replace(/^( *)```[\s\S]*?^\1```/gm, "");

// GitHub's rule: lower case, no punctuation, and a hyphen for each space.
const anchorsOf = (file) =>
  [...proseOf(file).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );

const linksOf = (page) =>
  [...proseOf(join(root, page)).matchAll(/\]\((?![a-z]+:)([^)\s]+)\)/g)].map(([, link]) => {
    const [path, anchor] = link.split("#");
    return { link, anchor, file: path ? join(root, dirname(page), path) : join(root, page) };
  });

it.each(pages)("every relative link in %s leads to a file and a heading", (page) => {
  const broken = linksOf(page).filter(
    ({ file, anchor }) => !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor)),
  );
  expect(broken.map(({ link }) => link)).toEqual([]);
});

it("every page of the manual is linked from another", () => {
  const linked = pages.flatMap((page) =>
    linksOf(page)
      .map(({ file }) => file)
      .filter((file) => file !== join(root, page)),
  );
  expect(pages.filter((page) => page.startsWith("docs/") && !linked.includes(join(root, page)))).toEqual([]);
});
