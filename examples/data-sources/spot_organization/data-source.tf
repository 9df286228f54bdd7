data "spot_organization" "current" {}
