resource "spot_vmsshkey" "example" {
  name        = "example"
  public_key  = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExampleExampleExampleExampleExampleExample"
  description = "Deploy key"
}
