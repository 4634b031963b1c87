// Kills agents on SQLite and audits what they leave: node bench/crash.mjs [kills] [seed]
import { crashTest } from "../packages/store-sql/harness/crash.mjs";

const [kills = 200, seed = 1] = process.argv.slice(2).map(Number);
const { problems, counts } = await crashTest({ kills, seed });
console.log({ kills, seed, ...counts, problems });
process.exitCode = problems.length > 0 ? 1 : 0;
