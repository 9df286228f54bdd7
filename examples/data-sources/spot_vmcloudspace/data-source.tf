data "spot_vmcloudspace" "example" {
  name = spot_vmcloudspace.example.id
}
