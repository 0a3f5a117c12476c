# @package _global_
# A fine grid of models and series, on noise like M3's.
defaults:
  - override /population: m3_like
  - override /field: flat

gap: 0.2
n_models: [2, 3, 5, 8, 12, 16, 22, 30, 45, 60]
n_series: [20, 50, 111, 250, 500, 1000, 1428, 3003]
n_padding: 0
replications: 4000
