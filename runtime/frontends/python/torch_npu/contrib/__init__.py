"""Helpers for programs that were written for other devices."""
