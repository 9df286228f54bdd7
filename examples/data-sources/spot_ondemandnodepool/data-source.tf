data "spot_ondemandnodepool" "example" {
  name = spot_ondemandnodepool.example.id
}
