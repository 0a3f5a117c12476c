# @package _global_
# More series or more windows? And at gap 0, the false claims from counting windows as series.
gap: [0, 0.2]
n_models: 5
n_series: [50, 100, 200, 400]
n_padding: 0
n_windows: [1, 2, 4, 8]
replications: 4000
hydra:
  sweeper:
    params:
      windows.count_as_series: false,true
