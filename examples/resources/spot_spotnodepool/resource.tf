resource "spot_spotnodepool" "fixed" {
  cloudspace_name      = spot_cloudspace.example.id
  server_class         = "gp.vs1.medium-dfw"
  bid_price            = 0.01
  desired_server_count = 2
}

resource "spot_spotnodepool" "batch" {
  cloudspace_name = spot_cloudspace.example.id
  server_class    = "gp.vs1.large-dfw"
  bid_price       = 0.04
  autoscaling     = { min_nodes = 1, max_nodes = 5 }
  labels          = { workload = "batch" }
  taints          = [{ key = "batch", value = "true", effect = "NoSchedule" }]
}
