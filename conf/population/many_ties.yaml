# Like normal, but so coarsely rounded that two equal entries tie on one series in five.
kind: correlated
name: many_ties
noise_sd: [1.0]
family_sizes: [1]
family_correlation: 0
excess_kurtosis: 0
scale_ratio: 1
tie_rate: 0.2
