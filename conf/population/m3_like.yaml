# Set to resemble log sMAPE on M3's monthly series.
defaults:
  - correlated
  - _self_

name: m3_like
noise_sd: [0.30, 0.26, 0.23, 0.33, 0.48, 0.28, 0.36]
family_sizes: [1, 3, 1, 2]
family_correlation: 0.9
excess_kurtosis: 0.5
scale_ratio: 4.0
tie_rate: 0.003
