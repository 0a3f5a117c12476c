# Like normal, but the noisiest entry has four times the SD of the steadiest.
kind: correlated
name: unequal_noise
noise_sd: [1.0, 0.5, 2.0, 0.7, 1.4]
family_sizes: [1]
family_correlation: 0
excess_kurtosis: 0
scale_ratio: 1
tie_rate: 0
