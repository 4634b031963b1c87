import type { Cluster } from "@vellumai/cluster";
import { optionalPeer } from "../optional-peer.js";
import type { Invocation } from "./invocation.js";
import { terminalLogger } from "./terminal/logger.js";

/** Joins the cluster on that database for as long as the command runs. */
export async function join({ lifetime }: Invocation, url: string): Promise<Cluster> {
  const { joinCluster } = await optionalPeer("@vellumai/cluster", import("@vellumai/cluster"));
  const cluster = await lifetime.unlessStopped(joinCluster({ url, logger: terminalLogger() }));
  lifetime.defer(() => cluster.stop({ graceMs: 0 }));
  return cluster;
}
