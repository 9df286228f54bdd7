variable "name" {
  description = "The cloudspace's name."
  type        = string
  default     = "production"
}

variable "region" {
  description = "The region, which must have the classes below."
  type        = string
  default     = "us-central-dfw-1"
}

variable "kubernetes_version" {
  description = "Raise it one minor version at a time."
  type        = string
  default     = "1.33.0"
}

variable "base" {
  description = "On-demand servers, which no auction takes away."
  type        = object({ server_class = string, count = number })
  default     = { server_class = "gp.vs1.medium-dfw", count = 2 }
}

variable "spot_pools" {
  description = "Auctioned node groups by key. With no bid, a group bids up to the on-demand price."
  type        = map(object({ server_class = string, count = number, bid = optional(number) }))
  default = {
    general = { server_class = "gp.vs1.large-dfw", count = 2 }
    compute = { server_class = "ch.vs1.xlarge-dfw", count = 1 }
  }
}

variable "monthly_budget" {
  description = "The most that the servers may cost, in US dollars."
  type        = number
  default     = 250
}

variable "deletion_protection" {
  description = "Refuse to destroy or replace the cloudspace."
  type        = bool
  default     = true
}
