output "cloudspace_name" {
  value = spot_cloudspace.this.id
}

output "max_monthly_cost" {
  description = "If every auction rose to its bid, in US dollars."
  value       = local.max_monthly_cost
}

output "node_selectors" {
  description = "For each group, the nodeSelector that picks its nodes."
  value       = { for key in concat(["base"], keys(var.spot_pools)) : key => { pool = key } }
}

output "kubeconfig" {
  description = "With host, token, cluster_ca_certificate and raw."
  value       = spot_kubeconfig.this
  sensitive   = true
}
