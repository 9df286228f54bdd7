# Without these, a mock gives random text for names and 0 for prices, which the provider refuses.
mock_provider "spot" {
  mock_resource "spot_cloudspace" {
    defaults = {
      id                  = "mock"
      api_server_endpoint = "cluster.example"
    }
  }

  mock_resource "spot_nodegroup" {
    defaults = {
      id = "mock/workers"
    }
  }

  mock_resource "spot_spotnodepool" {
    defaults = {
      id = "0b7f3c2e-5d1a-4c8e-9f60-2a4d8e1b7c35"
    }
  }

  mock_resource "spot_ondemandnodepool" {
    defaults = {
      id = "0b7f3c2e-5d1a-4c8e-9f60-2a4d8e1b7c35"
    }
  }

  mock_resource "spot_autopilotnodepool" {
    defaults = {
      id = "0b7f3c2e-5d1a-4c8e-9f60-2a4d8e1b7c35"
    }
  }

  mock_resource "spot_vmsshkey" {
    defaults = {
      id = "mock"
    }
  }

  mock_resource "spot_vmcloudspace" {
    defaults = {
      id = "mock"
    }
  }

  mock_resource "spot_vmpool" {
    defaults = {
      id = "0b7f3c2e-5d1a-4c8e-9f60-2a4d8e1b7c35"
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

  mock_data "spot_kubeconfig" {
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

  mock_data "spot_kubernetes_versions" {
    defaults = {
      latest   = "1.33.0"
      versions = ["1.32.9", "1.33.0"]
    }
  }

  mock_data "spot_serverclasses" {
    defaults = {
      names = ["gp.vs1.large-dfw", "ch.vs1.xlarge-dfw"]
    }
  }

  mock_data "spot_regions" {
    defaults = {
      names = ["us-central-dfw-1"]
    }
  }
}

run "applies" {}
