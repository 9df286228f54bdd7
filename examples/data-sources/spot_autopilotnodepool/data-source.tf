data "spot_autopilotnodepool" "example" {
  name = spot_autopilotnodepool.example.id
}
