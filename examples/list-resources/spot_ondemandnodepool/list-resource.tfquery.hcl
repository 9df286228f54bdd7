list "spot_ondemandnodepool" "all" {
  provider = spot
}
