data "spot_serverclasses" "roomy" {
  region  = "us-central-dfw-1"
  sort_by = "price_per_gb"
  filters = [
    { name = "resources.memory", values = [">=15GB"] },
    { name = "market_price", values = ["<0.05"] },
  ]
}
