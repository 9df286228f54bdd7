"""Turns built binaries into release files, and those into a site."""

NAME = "terraform-provider-spot"
