import * as spot from "@pulumi/spot";

// A replacement keeps the name, so the old cloudspace must go first.
export const cluster = new spot.Cloudspace(
  "cluster",
  { cloudspaceName: "prod", region: "us-central-dfw-1" },
  { deleteBeforeReplace: true },
);

// With key and waitForNodes, a change of class keeps every node.
const workers = new spot.Spotnodepool("workers", {
  cloudspaceName: cluster.id,
  key: "workers",
  serverClass: "gp.vs1.medium-dfw",
  bidPrice: 0.01,
  desiredServerCount: 2,
  waitForNodes: true,
});

// Naming the cloudspace through the pool makes its users wait for the nodes. `raw` is a secret.
export const kubeconfig = new spot.Kubeconfig("access", { cloudspaceName: workers.cloudspaceName }).raw;
