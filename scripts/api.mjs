// node scripts/api.mjs check | update | record, after `npm run build:types`.
import { existsSync } from "node:fs";
import { gateProblems, recordRelease, releasedReportFile, staleReports, writeReport } from "./api/gate.mjs";
import { makeReports } from "./api/reports.mjs";
import { conclude, packages, root } from "./workspace.mjs";

const all = packages();
const reports = makeReports(all);
const contract = all.find(({ folder }) => folder === "plugin-api");
const contractReport = reports.find(({ file }) => file.endsWith("/plugin-api.api.md"));

const commands = {
  async check() {
    const problems = [...staleReports(reports), ...(await gateProblems(contract, contractReport, root))];
    conclude(problems, `${reports.length} API reports are current, and changesets cover the contract.`);
  },
  update() {
    reports.forEach(writeReport);
  },
  /** The last step of making a version. It never rewrites the report of one that has been made. */
  record() {
    if (!existsSync(releasedReportFile(contract))) recordRelease(contract, contractReport.text);
  },
};
await commands[process.argv[2]]();
