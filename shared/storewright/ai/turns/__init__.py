"""Hosted turns: sessions, leases and event logs."""
