data "spot_cloudspace" "example" {
  name = spot_cloudspace.example.id
}
