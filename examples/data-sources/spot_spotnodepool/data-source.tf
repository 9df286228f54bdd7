data "spot_spotnodepool" "example" {
  name = spot_spotnodepool.fixed.id
}
