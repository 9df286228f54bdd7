output "bid" {
  value = provider::spot::round_bid(0.0231, 0.005) # 0.025
}
