// node scripts/api.mjs check | update | record, after `npm run build:types`.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { consumerProblems } from "./api/consumer.mjs";
import { gateProblems, recordRelease, releasedReportFile, staleReports, writeReport } from "./api/gate.mjs";
import { makeReports } from "./api/reports.mjs";
import { vellumReport } from "./api/vellum-report.mjs";
import { conclude, packages, root } from "./workspace.mjs";

const all = packages();
const contract = all.find(({ folder }) => folder === "plugin-api");
const reports = [...makeReports(all), vellumReport(contract)];
const contractReports = reports.filter(({ file }) => file.startsWith(join(contract.dir, "api")));

const commands = {
  async check() {
    const problems = [
      ...staleReports(reports),
      ...(await gateProblems(contract, contractReports, root)),
      ...consumerProblems(all),
    ];
    conclude(
      problems,
      `${reports.length} API reports are current and compile for users, and changesets cover the contract.`,
    );
  },
  update() {
    reports.forEach(writeReport);
  },
  /** The last step of making a version. It never rewrites the report of one that has been made. */
  record() {
    for (const report of contractReports) {
      if (!existsSync(releasedReportFile(contract, report))) recordRelease(contract, report);
    }
  },
};
await commands[process.argv[2]]();
