data "spot_region" "dallas" {
  name = "us-central-dfw-1"
}
