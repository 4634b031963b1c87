import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import readChangesets from "@changesets/read";
import { classify } from "./classify.mjs";

const SIZES = ["none", "patch", "minor", "major"];

/** Named after the version, so a version that was raised by hand has none. */
export function releasedReportFile({ dir, manifest }, report) {
  return join(dir, "api", "released", `${manifest.version}${isVellum(report) ? "-vellum" : ""}.api.md`);
}

export function writeReport({ file, text }) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

/** Its digest goes beside it, where no search and replace can keep the two in step. */
export function recordRelease(contract, { text, ...report }) {
  const file = releasedReportFile(contract, report);
  writeReport({ file, text });
  writeFileSync(`${file}.sha256`, `${digestOf(text)}\n`);
}

export function staleReports(reports) {
  return reports
    .filter(({ file, text }) => !existsSync(file) || readText(file) !== text)
    .map(({ file }) => `${file} is out of date. Run \`npm run api:update\`, and commit it.`);
}

/** Compares the contract's fresh reports with the released ones. The committed reports play no part. */
export async function gateProblems(contract, reports, changesetRoot) {
  const { name, version } = contract.manifest;
  const changes = [];
  for (const report of reports) {
    const released = releasedReportFile(contract, report);
    if (!existsSync(released)) {
      return [`${released} is missing. Only \`npm run release:version\` may change the version of ${name}.`];
    }
    const baseline = readText(released);
    if (!existsSync(`${released}.sha256`) || readText(`${released}.sha256`).trim() !== digestOf(baseline)) {
      return [`${released} is not as it was released. Restore it and its .sha256 from git.`];
    }
    changes.push(...classify(baseline, report.text));
  }

  const releases = (await readChangesets(changesetRoot)).flatMap((changeset) => changeset.releases);
  const declared = largest(releases.filter((release) => release.name === name).map(({ type }) => type));
  const needed = largest(changes.map(({ size }) => size));
  if (largest([declared, needed]) === declared) return [];
  return [
    `${name} has changed since ${version}, and needs a ${needed} changeset. Run \`npx changeset\`.`,
    ...changes.map(({ size, what }) => `  ${size}: ${what}`),
  ];
}

function isVellum({ file }) {
  return file.endsWith("-vellum.api.md");
}

/** Git may check files out with CRLF. */
function readText(file) {
  return readFileSync(file, "utf8").replaceAll("\r\n", "\n");
}

function digestOf(text) {
  return createHash("sha256").update(text).digest("hex");
}

function largest(sizes) {
  return SIZES.findLast((size) => sizes.includes(size)) ?? "none";
}
