"""Procedures: a tally goes in and a verdict comes out, for real and simulated tables alike."""
