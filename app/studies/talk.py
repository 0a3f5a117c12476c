"""The figures that the talk prints."""

CREDIT = (
    "The claims are from Hibon, Crone and Kourentzes (2012), Statistical Significance of "
    "Forecasting Methods, 32nd International Symposium on Forecasting."
)
M3_SERIES, M3_STEP = 1428, 12
NN3_SERIES, NN3_DISTANCE = 111, 4.4

# In the talk's order, which numbers them from 1, and under their names in the M3 files.
M3_RANKS = {
    "NAIVE2": 12.9,
    "SINGLE": 12.6,
    "HOLT": 11.0,
    "DAMPEN": 11.7,
    "WINTER": 11.0,
    "COMB S-H-D": 10.7,
    "B-J auto": 11.7,
    "AutoBox1": 11.2,
    "AutoBox2": None,
    "AutoBox3": None,
    "ROBUST-Trend": None,
    "ARARMA": 11.1,
    "Auto-ANN": 12.0,
    "Flors-Pearc1": 11.9,
    "Flors-Pearc2": 11.9,
    "PP-Autocast": 11.6,
    "ForecastPro": 10.6,
    "SMARTFCS": 11.9,
    "THETAsm": 12.0,
    "THETA": 10.4,
    "RBF": 10.7,
    "ForcX": 11.5,
}
M3_PRINTED = {model: rank for model, rank in M3_RANKS.items() if rank is not None}
M3_NUMBERS = {model: number for number, model in enumerate(M3_RANKS, 1)}
M3_TIED_WITH = {"THETA": {3, 5, 6, 8, 12, 17, 21}, "RBF": {3, 5, 6, 8, 9, 12, 17, 20, 22}}
# The four among which, the talk complains, ANOM cannot choose.
M3_ABOVE_AVERAGE = {"THETA", "ForecastPro", "COMB S-H-D", "RBF"}
