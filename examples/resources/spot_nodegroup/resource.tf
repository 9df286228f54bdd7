resource "spot_nodegroup" "example" {
  cloudspace_name      = spot_cloudspace.example.id
  key                  = "web"
  server_class         = "gp.vs1.large-dfw"
  bid_price            = 0.02
  desired_server_count = 1

  # Change this for new nodes.
  rotation_trigger = "2026-12"
}
