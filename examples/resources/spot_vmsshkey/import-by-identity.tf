import {
  to       = spot_vmsshkey.example
  identity = { name = "admin" }
}
