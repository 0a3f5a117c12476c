seeds: 100
scenario_seeds: 30
seed: 0
scopes:
- global
- per-worker
targets:
- loss
- regret
- z-score
spans:
- - 3
- - 7
- - 3
  - 7
- - 7
  - 14
  - 30
autocorrelation:
- false
- true
network:
  train_epochs: 600
  test_epochs: 200
  regime_length: 25.0
  volatility: 0.01
  drift: 1.0
  specialist_noise: 0.3
  outside_noise: 1.0
  random_workers: 5
  random_noise:
  - 0.8
  - 1.4
  shared_noise: 0.0
  period: 7.0
  amplitude: 0.0
scenarios:
- short_regimes
- long_regimes
- weak_trends
- weak_specialists
- more_workers
- shared_errors
- short_history
- periodic
changes:
  short_regimes:
    regime_length: 8
  long_regimes:
    regime_length: 75
  weak_trends:
    drift: 0.25
  weak_specialists:
    specialist_noise: 0.6
  more_workers:
    random_workers: 10
  shared_errors:
    shared_noise: 0.3
  short_history:
    train_epochs: 150
  periodic:
    amplitude: 1.0
equal_workers:
  drift: 0.0
  specialist_noise: 1.0
  outside_noise: 1.0
  random_noise:
  - 1.0
  - 1.0
  amplitude: 0.0
alpha: 0.05
smallest_effect: 0.02
power: 0.8
