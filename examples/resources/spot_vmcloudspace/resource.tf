resource "spot_vmcloudspace" "example" {
  name         = "example"
  region       = "us-central-dfw-1"
  ssh_key_name = spot_vmsshkey.example.id
}
