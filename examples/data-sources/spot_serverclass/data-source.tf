data "spot_serverclass" "medium" {
  name = "gp.vs1.medium-dfw"
}
