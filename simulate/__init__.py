"""Simulated competitions."""
