data "spot_serverclass" "each" {
  for_each = toset(concat([var.base.server_class], values(var.spot_pools)[*].server_class))
  name     = each.key
}

locals {
  on_demand_prices = { for name, class in data.spot_serverclass.each : name => tonumber(class.on_demand_pricing.cost) }

  # Winners pay the market price, so a group bids the highest rung of Spot's ladder that is no dearer
  # than on-demand. That does not follow the market, so a price spike changes no plan and no budget.
  rungs = [for cents in concat([1, 2, 3, 4, 6, 8, 10, 13, 16, 19], range(22, 1000, 5)) : cents / 100]
  bids = {
    for key, pool in var.spot_pools : key => pool.bid != null ? pool.bid : max([
      for rung in local.rungs : rung if rung <= local.on_demand_prices[pool.server_class]
    ]...)
  }

  hours_per_month = 730
  max_monthly_cost = local.hours_per_month * sum(concat(
    [var.base.count * local.on_demand_prices[var.base.server_class]],
    [for key, pool in var.spot_pools : pool.count * local.bids[key]],
  ))
}

resource "spot_cloudspace" "this" {
  name                = var.name
  region              = var.region
  kubernetes_version  = var.kubernetes_version
  deletion_protection = var.deletion_protection

  # Every group depends on the cloudspace, so nothing is changed while this fails.
  lifecycle {
    precondition {
      condition     = local.max_monthly_cost <= var.monthly_budget
      error_message = format("The servers can cost $%.2f a month, which is over the budget.", local.max_monthly_cost)
    }
  }
}

resource "spot_nodegroup" "base" {
  cloudspace_name      = spot_cloudspace.this.id
  key                  = "base"
  server_class         = var.base.server_class
  on_demand            = true
  desired_server_count = var.base.count
  labels               = { pool = "base" }
}

# Each class has its own auction, so one price spike takes only a part of the cluster.
resource "spot_nodegroup" "spot" {
  for_each             = var.spot_pools
  cloudspace_name      = spot_cloudspace.this.id
  key                  = each.key
  server_class         = each.value.server_class
  bid_price            = local.bids[each.key]
  desired_server_count = each.value.count
  labels               = { pool = each.key }
}

resource "spot_kubeconfig" "this" {
  cloudspace_name = spot_cloudspace.this.id
}
