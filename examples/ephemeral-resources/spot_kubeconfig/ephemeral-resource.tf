ephemeral "spot_kubeconfig" "example" {
  cloudspace_name = spot_cloudspace.example.id
}
