terraform {
  required_providers {
    spot = { source = "terraform.local/local/spot" }
  }
}

variable "monthly_budget" {
  description = "The most that the pool may cost, in US dollars."
  type        = number
  default     = 100
}

locals {
  region          = "us-central-dfw-1"
  servers         = 3
  hours_per_month = 730
  worst_case      = data.spot_price.chosen.recommended_bid * local.servers * local.hours_per_month
}

data "spot_serverclasses" "candidates" {
  region  = local.region
  sort_by = "market_price"
  filters = [
    { name = "availability", values = ["available"] },
    { name = "resources.cpu", values = [">=4"] },
    { name = "resources.memory", values = [">=15GB"] },
  ]
}

# A new class would replace the pool, so the first choice is kept. Reading it through a local value
# lets the price be known in the first plan.
# To choose again: terraform apply -replace=terraform_data.chosen_class
resource "terraform_data" "chosen_class" {
  triggers_replace = data.spot_serverclasses.candidates.names[0]

  lifecycle {
    ignore_changes = [triggers_replace]
  }
}

locals {
  server_class = terraform_data.chosen_class.triggers_replace
}

data "spot_price" "chosen" {
  server_class = local.server_class
  percentile   = 80
}

resource "spot_cloudspace" "main" {
  name   = "budget"
  region = local.region
}

resource "spot_spotnodepool" "workers" {
  cloudspace_name      = spot_cloudspace.main.id
  server_class         = local.server_class
  bid_price            = data.spot_price.chosen.recommended_bid
  desired_server_count = local.servers

  lifecycle {
    precondition {
      condition     = local.worst_case <= var.monthly_budget
      error_message = format("The pool can cost $%.2f a month, which is over the budget.", local.worst_case)
    }
  }
}
