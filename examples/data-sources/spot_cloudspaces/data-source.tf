data "spot_cloudspaces" "all" {}
