// Prints the lines of TypeScript in each package's src and page folders, without tests and fixtures.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { packages } from "./workspace.mjs";

const BUDGETS = { runtime: 14_000, all: 51_000 };

function linesIn(dir) {
  return readdirSync(dir)
    .filter((folder) => folder === "src" || folder === "page")
    .flatMap((folder) =>
      readdirSync(join(dir, folder), { recursive: true }).map((file) => join(dir, folder, file)),
    )
    .filter((file) => /\.tsx?$/.test(file) && !/\.(test|fixture)\./.test(file))
    .reduce((sum, file) => sum + readFileSync(file, "utf8").split("\n").length - 1, 0);
}

const counts = packages().map(({ folder, dir }) => [folder, linesIn(dir)]);
counts.push(["all", counts.reduce((sum, [, lines]) => sum + lines, 0)]);
for (const [name, lines] of counts) {
  const budget = BUDGETS[name] ? ` (the budget is ${BUDGETS[name]})` : "";
  console.log(`${name.padEnd(22)}${String(lines).padStart(6)}${budget}`);
}
