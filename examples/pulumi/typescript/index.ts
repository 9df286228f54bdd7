import * as kubernetes from "@pulumi/kubernetes";

import { cluster, kubeconfig } from "./cluster";

export { kubeconfig };

const provider = new kubernetes.Provider("prod", { kubeconfig, clusterIdentifier: cluster.id });
new kubernetes.core.v1.Namespace("apps", {}, { provider });
