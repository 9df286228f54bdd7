data "spot_nodepools" "prod" {
  cloudspace_name = "prod"
}
