// Draws the chart of docs/performance.md from the output of `stack.mjs --json FILE`.
//
//   node bench/chart.mjs FILE > docs/images/steps.svg
import { readFileSync } from "node:fs";

const LABELS = {
  limit: "The limit",
  "ours-memory": "createAgent in memory",
  "ours-sqlite": "createAgent on SQLite",
  pi: "pi, with no storage",
  "pi-durable": "pi-durable on SQLite",
  langgraph: "LangGraph on SQLite",
  mastra: "Mastra on libsql",
};
const [LEFT, TOP, ROW, WIDTH] = [180, 44, 28, 500];

const rows = Object.entries(JSON.parse(readFileSync(process.argv[2], "utf8"))["short, messages"])
  .filter(([name]) => name in LABELS)
  .map(([name, cells]) => [name, cells["CPU ms per step"]])
  .sort((a, b) => a[1] - b[1]);
const bars = rows.map(([name, ms], index) => {
  const [y, width] = [TOP + index * ROW, Math.round((ms / rows.at(-1)[1]) * WIDTH)];
  const colour = name.startsWith("ours") ? "#1f63c6" : "#7b8490";
  return `<text x="${LEFT - 12}" y="${y + 14}" text-anchor="end">${LABELS[name]}</text><rect x="${LEFT}" y="${y}" width="${width}" height="18" fill="${colour}"/><text x="${LEFT + width + 8}" y="${y + 14}">${ms}</text>`;
});

const title = "CPU ms per step over Anthropic's protocol, 50 conversations at once (lower is better)";
console.log(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 740 ${TOP + rows.length * ROW + 8}" font-family="sans-serif" font-size="13" fill="#1c2128">
<title>${title}</title>
<rect width="100%" height="100%" fill="#fff"/>
<text x="16" y="26" font-weight="bold">${title}</text>
${bars.join("\n")}
</svg>`);
