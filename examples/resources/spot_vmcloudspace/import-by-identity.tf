import {
  to       = spot_vmcloudspace.example
  identity = { name = "vms" }
}
