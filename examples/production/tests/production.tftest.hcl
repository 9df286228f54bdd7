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

  mock_data "spot_price" {
    defaults = {
      recommended_bid   = 0.04
      market_price      = 0.002
      min_bid_price     = 0.01
      on_demand_price   = 0.076
      hyperscaler_price = 0.152
      p20               = 0.001
      p50               = 0.006
      p80               = 0.036
    }
  }
}

run "follows_the_recommended_bid" {
  assert {
    condition     = spot_spotnodepool.spot["general"].bid_price == 0.04
    error_message = "A pool with no bid must take the recommended one."
  }

  assert {
    condition     = output.max_monthly_cost == 730 * (2 * 0.076 + 3 * 0.04)
    error_message = "The cost must count every server."
  }
}

run "keeps_an_own_bid" {
  variables {
    spot_pools = { batch = { server_class = "gp.vs1.large-dfw", count = 1, bid = 0.02 } }
  }

  assert {
    condition     = spot_spotnodepool.spot["batch"].bid_price == 0.02
    error_message = "A pool's own bid must be kept."
  }
}

run "refuses_to_pass_the_budget" {
  command = plan

  variables {
    monthly_budget = 100
  }

  expect_failures = [spot_cloudspace.this]
}
