import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { packages, root } from "./workspace.mjs";

// These read the built packages. `npm test` builds them.
it.each(packages())("$folder ships only its own code, unminified", ({ dir }) => {
  const dist = join(dir, "dist");
  const modules = readdirSync(dist).filter((file) => file.endsWith(".js") && file !== "page.js");
  expect(modules).toContain("index.js");
  for (const file of modules) {
    const { sources } = JSON.parse(readFileSync(join(dist, `${file}.map`), "utf8"));
    expect(sources.filter((source) => source.includes("node_modules"))).toEqual([]);
    const code = readFileSync(join(dist, file), "utf8");
    expect(code.length / code.split("\n").length).toBeLessThan(120);
  }
});

it("credits what the inspector's page bundles", () => {
  const licences = readFileSync(join(root, "packages/server/dist/page.LICENSES.txt"), "utf8");
  for (const name of ["react", "react-dom", "scheduler"]) expect(licences).toContain(`==== ${name} ====`);
});
