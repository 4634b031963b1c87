import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { packages, root } from "./workspace.mjs";

const read = (...path) => readFileSync(join(...path), "utf8");

// These read the built packages. `npm test` builds them.
it("ships a notice for every package whose code is in a bundle", () => {
  const bundled = packages().flatMap(({ dir, folder }) => {
    const dist = join(dir, "dist");
    const code = readdirSync(dist).flatMap((file) => (file.endsWith(".js") ? read(dist, file) : []));
    const marks = code.join("\n").matchAll(/^\/\/ .*node_modules\/((?:@[^/]+\/)?[^/]+)\/.*\n(?!import )./gm);
    // A compact bundle has no comments that name its sources, but its map does.
    const maps = readdirSync(dist).flatMap((file) =>
      file.endsWith(".map") ? JSON.parse(read(dist, file)).sources : [],
    );
    const mapped = maps.join("\n").matchAll(/^.*node_modules\/((?:@[^/]+\/)?[^/]+)\//gm);
    const file = join(dist, "THIRD-PARTY-NOTICES.txt");
    const notices = existsSync(file) ? read(file) : "";
    return [...new Set([...marks, ...mapped].map(([, name]) => name))].map((name) => ({
      pair: `${folder}: ${name}`,
      isCredited: notices.includes(`=\n${name} `),
    }));
  });
  expect(bundled.map(({ pair }) => pair)).toEqual(
    expect.arrayContaining(["runtime: zod", "agent: env-paths"]),
  );
  expect(bundled.filter(({ isCredited }) => !isCredited)).toEqual([]);
});

it("gives the terms of a licence that a package only names", () => {
  const notices = (folder) => read(root, "packages", folder, "dist/THIRD-PARTY-NOTICES.txt").split(/^=+\n/m);
  const section = (folder, name) => notices(folder).find((text) => text.startsWith(`${name} `));
  expect(section("runtime", "@cfworker/json-schema")).toContain("Permission is hereby granted");
  expect(section("agent", "@ai-sdk/provider-utils")).toContain("TERMS AND CONDITIONS");
});

it("credits what the inspector's page bundles", () => {
  const notices = read(root, "packages/server/dist/page.THIRD-PARTY-NOTICES.txt");
  for (const name of ["react", "react-dom", "scheduler", "diff"]) expect(notices).toContain(`=\n${name} `);
});
