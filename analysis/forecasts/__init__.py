"""From forecasts and raw series to tables of errors."""
