"""Figures. Each plot function draws on an `ax`."""
