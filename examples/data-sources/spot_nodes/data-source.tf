data "spot_nodes" "example" {
  cloudspace_name = spot_cloudspace.example.id
  pool            = spot_spotnodepool.fixed.id
  min_ready       = 2
}

output "node_addresses" {
  value = data.spot_nodes.example.nodes[*].internal_ip
}
