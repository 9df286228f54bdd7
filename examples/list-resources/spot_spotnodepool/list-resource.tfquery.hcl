list "spot_spotnodepool" "all" {
  provider = spot
}
