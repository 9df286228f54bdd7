list "spot_vmsshkey" "all" {
  provider = spot
}
