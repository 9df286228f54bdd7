data "spot_kubeconfig" "example" {
  cloudspace_name = spot_cloudspace.example.id
  exec_credential = true
}

output "kubeconfig" {
  value     = data.spot_kubeconfig.example.raw
  sensitive = true
}
