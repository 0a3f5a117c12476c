"""The published studies that `deadheat reproduce` repeats."""
