data "spot_price" "base" {
  server_class = var.base.server_class
}

data "spot_price" "spot" {
  for_each     = var.spot_pools
  server_class = each.value.server_class
}

locals {
  bids = { for key, pool in var.spot_pools : key => coalesce(pool.bid, data.spot_price.spot[key].recommended_bid) }

  hours_per_month = 730
  max_monthly_cost = local.hours_per_month * sum(concat(
    [var.base.count * data.spot_price.base.on_demand_price],
    [for key, pool in var.spot_pools : pool.count * local.bids[key]],
  ))
}

resource "spot_cloudspace" "this" {
  name                = var.name
  region              = var.region
  kubernetes_version  = var.kubernetes_version
  deletion_protection = var.deletion_protection

  # Every pool depends on the cloudspace, so nothing is changed while this fails.
  lifecycle {
    precondition {
      condition     = local.max_monthly_cost <= var.monthly_budget
      error_message = format("The servers can cost $%.2f a month, which is over the budget.", local.max_monthly_cost)
    }
  }
}

# With key, wait_for_nodes and create_before_destroy, a change of class keeps every node.
resource "spot_ondemandnodepool" "base" {
  cloudspace_name      = spot_cloudspace.this.id
  key                  = "base"
  server_class         = var.base.server_class
  desired_server_count = var.base.count
  labels               = { pool = "base" }
  wait_for_nodes       = true
  drain_before_delete  = true

  lifecycle {
    create_before_destroy = true
  }
}

# Each class has its own auction, so one price spike takes only a part of the cluster.
resource "spot_spotnodepool" "spot" {
  for_each             = var.spot_pools
  cloudspace_name      = spot_cloudspace.this.id
  key                  = each.key
  server_class         = each.value.server_class
  bid_price            = local.bids[each.key]
  desired_server_count = each.value.count
  labels               = { pool = each.key }
  wait_for_nodes       = true
  drain_before_delete  = true

  lifecycle {
    create_before_destroy = true
  }
}

resource "spot_kubeconfig" "this" {
  cloudspace_name = spot_cloudspace.this.id
}
