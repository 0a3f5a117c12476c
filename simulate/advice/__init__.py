"""Sizing a competition."""
