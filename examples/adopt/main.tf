terraform {
  required_providers {
    spot = { source = "terraform.local/local/spot" }
  }
}

data "spot_cloudspaces" "all" {}
data "spot_nodepools" "all" {}

locals {
  cloudspaces = { for each in data.spot_cloudspaces.all.cloudspaces : each.name => each }
  pools = { for kind in ["spot", "on-demand", "autopilot"] : kind => {
    for each in data.spot_nodepools.all.nodepools : each.name => each if each.kind == kind
  } }
}

import {
  for_each = local.cloudspaces
  to       = spot_cloudspace.all[each.key]
  id       = each.key
}

resource "spot_cloudspace" "all" {
  for_each           = local.cloudspaces
  name               = each.key
  region             = each.value.region
  preemption_webhook = each.value.preemption_webhook
}

import {
  for_each = local.pools["spot"]
  to       = spot_spotnodepool.all[each.key]
  id       = each.key
}

resource "spot_spotnodepool" "all" {
  for_each        = local.pools["spot"]
  cloudspace_name = spot_cloudspace.all[each.value.cloudspace_name].id
  server_class    = each.value.server_class
  bid_price       = each.value.bid_price
  autoscaling     = each.value.autoscaling
  labels          = each.value.labels
  annotations     = each.value.annotations
  taints          = each.value.taints
}

import {
  for_each = local.pools["on-demand"]
  to       = spot_ondemandnodepool.all[each.key]
  id       = each.key
}

resource "spot_ondemandnodepool" "all" {
  for_each             = local.pools["on-demand"]
  cloudspace_name      = spot_cloudspace.all[each.value.cloudspace_name].id
  server_class         = each.value.server_class
  desired_server_count = coalesce(each.value.desired_server_count, 0)
  labels               = each.value.labels
  annotations          = each.value.annotations
  taints               = each.value.taints
}

import {
  for_each = local.pools["autopilot"]
  to       = spot_autopilotnodepool.all[each.key]
  id       = each.key
}

resource "spot_autopilotnodepool" "all" {
  for_each        = local.pools["autopilot"]
  cloudspace_name = spot_cloudspace.all[each.value.cloudspace_name].id
  total_vcpus     = each.value.total_vcpus
  budget_per_hour = each.value.budget_per_hour
  vcpus_per_node  = each.value.vcpus_per_node
  labels          = each.value.labels
  annotations     = each.value.annotations
  taints          = each.value.taints
}
