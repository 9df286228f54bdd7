resource "spot_vmpool" "example" {
  vmcloudspace_name    = spot_vmcloudspace.example.id
  server_class         = "gp.vs1.medium-dfw"
  bid_price            = 0.01
  desired_server_count = 2
  user_data            = "#cloud-config\npackages: [nginx]\n"
  wait_until_ready     = true
}

output "addresses" {
  value = spot_vmpool.example.servers[*].ip_address
}
