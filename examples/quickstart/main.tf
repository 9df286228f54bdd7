terraform {
  required_providers {
    spot = { source = "terraform.local/local/spot" }
  }
}

variable "bid" {
  description = "The most to pay, in US dollars per server-hour."
  type        = number
  default     = 0.01
}

resource "spot_cloudspace" "demo" {
  name   = "demo"
  region = "us-central-dfw-1"
}

resource "spot_spotnodepool" "workers" {
  cloudspace_name = spot_cloudspace.demo.id
  server_class    = "gp.vs1.large-dfw"
  bid_price       = var.bid
  autoscaling     = { min_nodes = 1, max_nodes = 3 }
}

data "spot_kubeconfig" "demo" {
  cloudspace_name = spot_cloudspace.demo.id
}

output "host" {
  value = data.spot_kubeconfig.demo.host
}

output "max_hourly_cost" {
  value = spot_spotnodepool.workers.max_hourly_cost
}
