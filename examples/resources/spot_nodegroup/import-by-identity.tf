import {
  to       = spot_nodegroup.example
  identity = { cloudspace_name = "prod", key = "web" }
}
