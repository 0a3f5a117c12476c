kind: correlated
name: correlated
noise_sd: [1.0, 0.8, 1.25]  # entries take these in turn
family_sizes: [1, 2]  # entries fill families of these sizes in turn
family_correlation: 0.6
excess_kurtosis: 1.0  # of the noise on one series
scale_ratio: 2.0  # the noise scale's 90th percentile over its 10th, across series
tie_rate: 0.01  # the chance that two unrelated, equally good entries tie on a series
