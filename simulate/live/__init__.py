"""A network that combines workers' forecasts epoch by epoch."""
