// Runs the given turns on built code, as a command-line program would.
import { createRuntime } from "../../runtime/dist/index.js";
import { sqliteStore } from "../../store-sql/dist/index.js";
import { scriptedProvider } from "../../testing/dist/index.js";
import agentdox from "../dist/index.js";

const { path, options, turns, ending = "close", dieAt } = JSON.parse(process.argv[2]);
const provider = scriptedProvider(({ messages }) => messages.at(-1).content[0].text.replace("q", "a"));
const killer = { name: "killer", hooks: { [dieAt]: () => process.kill(process.pid, "SIGKILL") } };
const runtime = await createRuntime({
  profiles: { main: { provider } },
  plugins: [...(dieAt ? [killer] : []), agentdox(options)],
  store: sqliteStore(path),
  limits: dieAt ? { leaseMs: 200 } : {},
});
for (const turn of turns) await runtime.send(turn).result;
process.stdout.write("finished");
if (ending === "close") await runtime.close();
