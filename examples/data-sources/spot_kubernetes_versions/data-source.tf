data "spot_kubernetes_versions" "all" {}

output "upgrades_from_1_33" {
  value = data.spot_kubernetes_versions.all.upgrades["1.33.0"].targets
}

# Its `latest` is the newest 1.33.
data "spot_kubernetes_versions" "minor" {
  version_prefix = "1.33"
}
