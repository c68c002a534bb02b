"""Scheduled releases: reviewed revisions that go live at a set time, and may be taken back at another."""
