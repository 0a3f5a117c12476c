import numpy as np
import pytest

from deadheat import InputError, compare, score

MODELS = ["alder", "birch"]


def test_score_gives_several_metrics_that_compare_can_read(forecasts):
    errors = score(forecasts, ["MAE", "smape"])
    assert list(errors.columns) == ["series", "metric", *MODELS]
    for metric in ("mae", "smape"):
        expected = compare(forecasts, metric=metric).data.errors
        np.testing.assert_allclose(compare(errors, metric=metric).data.errors, expected)


def test_score_never_hides_a_missing_forecast(forecasts):
    forecasts.loc[7, "birch"] = np.nan
    with pytest.raises(InputError, match="birch on NA"):
        score(forecasts)
    errors = score(forecasts, missing="drop-series")
    assert errors["series"].tolist() == ["007", "north"]
    assert "NA" in errors.attrs["notes"][-1]
