import * as kubernetes from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import * as spot from "@pulumi/spot";

const cluster = new spot.Cloudspace(
  "cluster",
  { cloudspaceName: "prod", region: "us-central-dfw-1" },
  { deleteBeforeReplace: true },
);

const workers = new spot.Spotnodepool("workers", {
  cloudspaceName: cluster.id,
  serverClass: "gp.vs1.medium-dfw",
  bidPrice: 0.01,
  desiredServerCount: 2,
});

// Naming the cloudspace through the pool makes the lookup wait for both.
const access = spot.getKubeconfigOutput({ cloudspaceName: workers.cloudspaceName });
export const kubeconfig = pulumi.secret(access.raw);

const provider = new kubernetes.Provider("prod", { kubeconfig, clusterIdentifier: cluster.id });
new kubernetes.core.v1.Namespace("apps", {}, { provider });
