list "spot_vmcloudspace" "all" {
  provider = spot
}
