terraform {
  required_providers {
    spot = { source = "terraform.local/local/spot" }
  }
}

# With no arguments, the token comes from RXTSPOT_TOKEN or ~/.spot_config.
provider "spot" {}
