terraform {
  required_providers {
    spot       = { source = "terraform.local/local/spot" }
    kubernetes = { source = "hashicorp/kubernetes" }
  }
}

variable "config_map_name" {
  type    = string
  default = "greeting"
}

resource "spot_cloudspace" "main" {
  name   = "prod"
  region = "us-central-dfw-1"
}

resource "spot_spotnodepool" "workers" {
  cloudspace_name = spot_cloudspace.main.id
  server_class    = "gp.vs1.medium-dfw"
  bid_price       = 0.01
}

ephemeral "spot_kubeconfig" "main" {
  cloudspace_name = spot_cloudspace.main.id
}

provider "kubernetes" {
  host                   = ephemeral.spot_kubeconfig.main.host
  token                  = ephemeral.spot_kubeconfig.main.token
  cluster_ca_certificate = ephemeral.spot_kubeconfig.main.cluster_ca_certificate
}

resource "kubernetes_config_map_v1" "greeting" {
  metadata {
    name = var.config_map_name
  }
  data = { hello = "spot" }
}
