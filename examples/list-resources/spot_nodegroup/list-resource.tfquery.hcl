list "spot_nodegroup" "all" {
  provider = spot
}
