# @package _global_
# Every procedure's false claims (at gap 0) and power (at gap 0.3), on padded and untidy fields.
procedures: [nemenyi, anom, confidence_set, wilcoxon_holm, t_holm, sign_holm]
gap: [0, 0.3]
n_models: 5
n_series: 100
n_padding: [0, 5, 15]
hydra:
  sweeper:
    params:
      population: normal,unequal_noise,heavy_tails,many_ties,m3_like
      padding: hopeless,weak,clones
