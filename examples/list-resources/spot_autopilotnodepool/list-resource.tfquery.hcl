list "spot_autopilotnodepool" "all" {
  provider = spot
}
