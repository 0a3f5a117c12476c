defaults:
  - _self_
  - population: normal
  - field: ladder
  - padding: hopeless
  - format: single
  - experiment: null
  - override hydra/hydra_logging: none
  - override hydra/job_logging: none

# Each of these five takes a number or a list; the sweep covers every combination.
gap: 0.2  # between true skills, in noise SDs
n_models: [3, 5, 10, 22, 30]
n_series: [50, 111, 500, 1428]
n_padding: [0, 5, 20]
n_windows: 1

windows:
  correlation: 0.5  # between consecutive windows of a series
  persistence: 0.3  # the share of noise variance that lasts through a series
  count_as_series: false

clusters:
  size: 1  # series that come from one source
  correlation: 0.3  # the share of an entry's noise variance that they have in common
  ignored: false

prizes: 1

procedures: [nemenyi]
alpha: 0.05
replications: 10000
seed: 0

out: null  # the run's folder; by default one under runs/, named after the study
threads: null  # all available cores
jobs: null  # how many jobs a launcher starts
