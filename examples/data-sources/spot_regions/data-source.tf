data "spot_regions" "usa" {
  filters = [{ name = "country", values = ["USA"] }]
}
