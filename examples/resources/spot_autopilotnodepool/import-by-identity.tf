import {
  to       = spot_autopilotnodepool.example
  identity = { name = "0b7f3c2e-5d1a-4c8e-9f60-2a4d8e1b7c35" }
}
