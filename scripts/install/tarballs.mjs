import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { run } from "../workspace.mjs";
import { stagePackages } from "./stage.mjs";

/** Packs every built package into `destination`, and gives the files. */
export function packTarballs(destination) {
  const staging = mkdtempSync(join(tmpdir(), "pack-"));
  mkdirSync(destination, { recursive: true });
  try {
    const args = ["pack", "--loglevel=error", "--pack-destination", destination, ...stagePackages(staging)];
    const names = run("npm", args, { cwd: staging, stdio: ["ignore", "pipe", "inherit"] });
    return names
      .trim()
      .split("\n")
      .map((name) => join(destination, name));
  } finally {
    rmSync(staging, { recursive: true });
  }
}
