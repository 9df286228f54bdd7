data "spot_price_history" "large" {
  server_class = "gp.vs1.large-dfw"
  limit        = 24
}
