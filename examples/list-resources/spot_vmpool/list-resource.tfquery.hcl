list "spot_vmpool" "all" {
  provider = spot
}
