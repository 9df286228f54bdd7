resource "spot_autopilotnodepool" "example" {
  cloudspace_name = spot_cloudspace.example.id
  total_vcpus     = 16
  budget_per_hour = 0.5
  vcpus_per_node  = { min = 2, max = 8 }
}
