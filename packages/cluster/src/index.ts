export { type Cluster, type ClusterOptions, joinCluster } from "./cluster.js";
