// Kills agents on SQLite and audits what they leave: node bench/crash.mjs [kills] [seed]
import { crashTest } from "../packages/store-sql/harness/crash.mjs";

const [kills = 200, seed = 1] = process.argv.slice(2).map(Number);
for (const scenario of ["approvals", "waiting"]) {
  const { problems, counts } = await crashTest({ kills, seed, scenario });
  console.log({ scenario, kills, seed, ...counts, problems });
  if (problems.length > 0) process.exitCode = 1;
}
