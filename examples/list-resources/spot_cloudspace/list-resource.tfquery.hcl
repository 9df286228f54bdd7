list "spot_cloudspace" "all" {
  provider = spot
}
