data "spot_vmpool" "example" {
  name = spot_vmpool.example.id
}
