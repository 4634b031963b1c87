// Run in a fresh process: times the first turn on a stored database, which must recall something.
import { startRuntime } from "./runtime.mjs";

const [path, userId, prompt] = process.argv.slice(2);
const { runtime } = await startRuntime(path);
let recalled = false;
runtime.subscribe((event) => {
  recalled ||= event.type === "hook_event";
});
const [start, cpu] = [performance.now(), process.cpuUsage()];
await runtime.send({ userId, prompt }).result;
const { user, system } = process.cpuUsage(cpu);
console.log(JSON.stringify({ ms: performance.now() - start, cpuMs: (user + system) / 1_000, recalled }));
await runtime.close();
