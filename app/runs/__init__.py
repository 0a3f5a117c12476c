"""Sweeps from the command line to the folder that stores them."""
