// One process of a test cluster: an HTTP server or a worker.
import { setTimeout as sleep } from "node:timers/promises";
import { createRuntime } from "../../runtime/dist/index.js";
import { workload } from "../../store-sql/harness/workload.mjs";
import { joinCluster } from "../dist/index.js";

const { role, url, ledger, token, leaseMs, pauseMs, timesCalls } = JSON.parse(process.argv[2]);
process.on("disconnect", () => process.exit(1));

const ignore = () => {};
const logger = { debug: ignore, info: ignore, warn: ignore, error: console.error, child: () => logger };
const options = workload(ledger, () => (pauseMs ? sleep(Math.random() * pauseMs) : undefined));
if (timesCalls) {
  const { provider } = options.profiles.main;
  const { sendMessage } = provider;
  provider.sendMessage = (...args) => {
    process.send({ calledAt: Number(process.hrtime.bigint()) / 1e6 });
    return sendMessage(...args);
  };
}

const cluster = await joinCluster({ url, logger });
const runtime = await createRuntime({ ...options, ...cluster.runtimeOptions, logger, limits: { leaseMs } });
if (role === "worker") {
  await cluster.work(runtime);
  process.send({});
} else {
  const { serve } = await import("../../server/dist/index.js");
  await cluster.serve(runtime);
  const server = await serve({ runtime, port: 0, token });
  process.send({ url: server.url });
}
