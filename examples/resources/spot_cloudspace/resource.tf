resource "spot_cloudspace" "example" {
  name               = "example"
  region             = "us-central-dfw-1"
  kubernetes_version = "1.33.0"
  preemption_webhook = "https://hooks.example.com/spot"
  wait_until_ready   = true
  timeouts           = { create = "45m" }
}

variable "webhook" {
  type      = string
  ephemeral = true
  default   = "https://hooks.example.com/secret-path"
}

# This webhook never reaches state or a plan file. Raise the version to send a new one.
resource "spot_cloudspace" "discreet" {
  name                          = "discreet"
  region                        = "us-central-dfw-1"
  preemption_webhook_wo         = var.webhook
  preemption_webhook_wo_version = 1
}
