resource "spot_kubeconfig" "example" {
  cloudspace_name = spot_cloudspace.example.id
  renew_before    = "4h"
}
