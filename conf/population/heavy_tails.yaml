# Like normal, but with tails about as heavy as those of M3's log errors.
kind: correlated
name: heavy_tails
noise_sd: [1.0]
family_sizes: [1]
family_correlation: 0
excess_kurtosis: 10
scale_ratio: 1
tie_rate: 0
