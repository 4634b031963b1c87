import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import readChangesets from "@changesets/read";
import { classify } from "./classify.mjs";

const SIZES = ["none", "patch", "minor", "major"];

/** Named after the version, so a version that was raised by hand has none. */
export function releasedReportFile({ dir, manifest }) {
  return join(dir, "api", "released", `${manifest.version}.api.md`);
}

export function writeReport({ file, text }) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

export function staleReports(reports) {
  return reports
    .filter(({ file, text }) => !existsSync(file) || readFileSync(file, "utf8") !== text)
    .map(({ file }) => `${file} is out of date. Run \`npm run api:update\`, and commit it.`);
}

/** Compares the contract's fresh report with the released one. The committed report plays no part. */
export async function gateProblems(contract, report, changesetRoot) {
  const { name, version } = contract.manifest;
  const released = releasedReportFile(contract);
  if (!existsSync(released)) {
    return [`${released} is missing. Only \`npm run release:version\` may change the version of ${name}.`];
  }

  const changes = classify(readFileSync(released, "utf8"), report.text);
  const releases = (await readChangesets(changesetRoot)).flatMap((changeset) => changeset.releases);
  const declared = largest(releases.filter((release) => release.name === name).map(({ type }) => type));
  const needed = largest(changes.map(({ size }) => size));
  if (largest([declared, needed]) === declared) return [];
  return [
    `${name} has changed since ${version}, and needs a ${needed} changeset. Run \`npx changeset\`.`,
    ...changes.map(({ size, what }) => `  ${size}: ${what}`),
  ];
}

function largest(sizes) {
  return SIZES.findLast((size) => sizes.includes(size)) ?? "none";
}
