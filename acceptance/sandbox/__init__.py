"""Rackspace Spot on one machine: a real kube-apiserver behind a TLS gateway."""
