mock_provider "spot" {
  mock_resource "spot_cloudspace" {
    defaults = {
      id                  = "mock"
      api_server_endpoint = "cluster.example"
    }
  }

  mock_resource "spot_kubeconfig" {
    defaults = {
      host                   = "https://cluster.example/"
      token                  = "mock"
      raw                    = "{}"
      cluster_ca_certificate = ""
      expires_at             = "2099-01-01T00:00:00Z"
    }
  }

  mock_data "spot_serverclass" {
    defaults = {
      on_demand_pricing = { cost = "0.076", interval = "1h" }
    }
  }
}

run "bids_up_to_the_on_demand_price" {
  assert {
    condition     = spot_nodegroup.spot["general"].bid_price == 0.06
    error_message = "A group with no bid must take the highest rung under the on-demand price."
  }

  assert {
    condition     = abs(output.max_monthly_cost - 730 * (2 * 0.076 + 3 * 0.06)) < 0.001
    error_message = "The cost must count every server."
  }
}

run "keeps_an_own_bid" {
  variables {
    spot_pools = { batch = { server_class = "gp.vs1.large-dfw", count = 1, bid = 0.02 } }
  }

  assert {
    condition     = spot_nodegroup.spot["batch"].bid_price == 0.02
    error_message = "A group's own bid must be kept."
  }
}

run "refuses_to_pass_the_budget" {
  command = plan

  variables {
    monthly_budget = 100
  }

  expect_failures = [spot_cloudspace.this]
}
