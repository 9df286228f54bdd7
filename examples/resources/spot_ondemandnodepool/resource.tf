resource "spot_ondemandnodepool" "example" {
  cloudspace_name      = spot_cloudspace.example.id
  server_class         = "gp.vs1.medium-dfw"
  desired_server_count = 1
  labels               = { workload = "database" }
}
