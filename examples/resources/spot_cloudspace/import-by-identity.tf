import {
  to       = spot_cloudspace.example
  identity = { name = "prod" }
}
