terraform {
  required_providers {
    spot = { source = "terraform.local/local/spot" }
  }
}
