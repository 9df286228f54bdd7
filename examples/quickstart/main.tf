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

variable "server_class" {
  description = "Changing it moves the pods to new nodes, and keeps applications up."
  type        = string
  default     = "gp.vs1.large-dfw"
}

resource "spot_cloudspace" "demo" {
  name   = "demo"
  region = "us-central-dfw-1"
}

resource "spot_nodegroup" "workers" {
  cloudspace_name = spot_cloudspace.demo.id
  key             = "workers"
  server_class    = var.server_class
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
  value = spot_nodegroup.workers.max_hourly_cost
}
