# @package _global_
# What hopeless entries, weak entries and clones of the runner-up do to a clear result.
n_models: 5
n_series: [100, 500, 1428]
n_padding: [0, 1, 2, 5, 10, 20]
hydra:
  sweeper:
    params:
      padding: hopeless,weak,clones
