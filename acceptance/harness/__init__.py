"""Drives the real CLIs, and the plugin itself, against the sandbox."""
