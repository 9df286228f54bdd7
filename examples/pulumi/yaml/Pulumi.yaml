name: spot-example
runtime: yaml

resources:
  cluster:
    type: spot:Cloudspace
    properties:
      cloudspaceName: prod
      region: us-central-dfw-1
      kubernetesVersion: 1.31.1
    options:
      # A replacement keeps the name, so the old one must go first.
      deleteBeforeReplace: true

  fixed:
    type: spot:Spotnodepool
    properties:
      cloudspaceName: ${cluster.id}
      serverClass: gp.vs1.medium-dfw
      bidPrice: 0.01
      desiredServerCount: 2

  scaled:
    type: spot:Spotnodepool
    properties:
      cloudspaceName: ${cluster.id}
      serverClass: gp.vs1.large-dfw
      bidPrice: 0.04
      autoscaling: { minNodes: 1, maxNodes: 5 }
      labels: { workload: batch }
      taints: [{ key: batch, value: "true", effect: NoSchedule }]
    options:
      # A cloudspace can have only one autoscaling pool.
      deleteBeforeReplace: true

  steady:
    type: spot:Ondemandnodepool
    properties:
      cloudspaceName: ${cluster.id}
      serverClass: gp.vs1.medium-dfw
      desiredServerCount: 1

  access:
    type: spot:Kubeconfig
    properties:
      cloudspaceName: ${cluster.id}

outputs:
  kubeconfig: ${access.raw}
