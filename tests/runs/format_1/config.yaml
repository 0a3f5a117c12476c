gap: 0.2
n_models: [3, 5]
n_series: 30
n_padding: [0, 2]
n_windows: 1
windows: {correlation: 0.5, persistence: 0.3, count_as_series: false}
procedures: [nemenyi]
alpha: 0.05
replications: 200
seed: 0
population: {kind: normal, name: normal}
field: {name: ladder}
padding: {name: hopeless}
---
gap: 0.2
n_models: [3, 5]
n_series: 30
n_padding: [0, 2]
n_windows: 1
windows: {correlation: 0.5, persistence: 0.3, count_as_series: false}
procedures: [nemenyi]
alpha: 0.05
replications: 200
seed: 0
population:
  kind: correlated
  name: m3_like
  noise_sd: [0.3, 0.26, 0.23, 0.33, 0.48, 0.28, 0.36]
  family_sizes: [1, 3, 1, 2]
  family_correlation: 0.9
  excess_kurtosis: 0.5
  scale_ratio: 4.0
  tie_rate: 0.003
field: {name: ladder}
padding: {name: hopeless}
