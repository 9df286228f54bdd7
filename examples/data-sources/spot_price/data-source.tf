data "spot_price" "large" {
  server_class = "gp.vs1.large-dfw"
  percentile   = 80
}
