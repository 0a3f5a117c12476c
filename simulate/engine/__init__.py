"""The Monte Carlo kernels."""
