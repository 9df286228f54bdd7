"""Runs the smallest cluster's life cycle on a real account, and reports how Spot behaves."""
