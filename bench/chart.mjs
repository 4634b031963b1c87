// Draws the chart of docs/performance.md from the output of `loop.mjs --json FILE`.
//
//   node bench/chart.mjs FILE > docs/images/steps.svg
import { readFileSync } from "node:fs";

const LABELS = {
  ours: "This runtime",
  pi: "pi-agent-core",
  "ours-sqlite": "createAgent on SQLite",
  ai: "AI SDK",
  strands: "Strands",
  langchain: "LangChain",
  openai: "OpenAI Agents",
  mastra: "Mastra",
};
const [LEFT, TOP, ROW, DECADE] = [170, 44, 28, 115];

const { steps } = JSON.parse(readFileSync(process.argv[2], "utf8"));
const rows = Object.entries(steps)
  .map(([name, cells]) => [name, cells["200 msgs"]])
  .sort((a, b) => a[1] - b[1]);
const x = (us) => Math.round(LEFT + Math.log10(us) * DECADE);
const bottom = TOP + rows.length * ROW;

const grid = [1, 10, 100, 1_000, 10_000].map(
  (us) =>
    `<path d="M${x(us)} ${TOP}V${bottom}" stroke="#d8dce1"/><text x="${x(us)}" y="${bottom + 18}" text-anchor="middle" fill="#5b6470">${us.toLocaleString("en")}</text>`,
);
const dots = rows.map(([name, us], index) => {
  const y = TOP + index * ROW + ROW / 2;
  const colour = name.startsWith("ours") ? "#1f63c6" : "#7b8490";
  return `<text x="${LEFT - 12}" y="${y + 4}" text-anchor="end">${LABELS[name]}</text><circle cx="${x(us)}" cy="${y}" r="6" fill="${colour}"/><text x="${x(us) + 11}" y="${y + 4}">${us.toLocaleString("en")}</text>`;
});

const title = "CPU µs per step with 200 messages of history (log scale, lower is better)";
console.log(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 740 ${bottom + 32}" font-family="sans-serif" font-size="13" fill="#1c2128">
<title>${title}</title>
<rect width="100%" height="100%" fill="#fff"/>
<text x="16" y="26" font-weight="bold">${title}</text>
${[...grid, ...dots].join("\n")}
</svg>`);
