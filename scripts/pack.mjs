// Builds every package and packs it into release/.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { packTarballs } from "./install/tarballs.mjs";
import { buildAll, root } from "./workspace.mjs";

const destination = join(root, "release");
buildAll();
rmSync(destination, { recursive: true, force: true });
console.log(
  `Packed ${packTarballs(destination).length} packages. Install them with: npm install ${destination}/*.tgz`,
);
