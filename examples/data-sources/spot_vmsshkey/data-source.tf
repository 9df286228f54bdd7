data "spot_vmsshkey" "example" {
  name = spot_vmsshkey.example.id
}
