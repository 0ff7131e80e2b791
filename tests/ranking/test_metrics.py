import pytest

from spinshelf_engine.evaluation import metrics


def test_metrics_of_a_list_with_hits_in_second_and_third_place():
    ranked, wanted = "abcde", {"b", "c", "y", "z"}
    assert metrics.precision(ranked, wanted, 3) == pytest.approx(2 / 3)
    assert metrics.recall(ranked, wanted, 3) == 0.5
    assert metrics.f_score(ranked, wanted, 3) == pytest.approx(4 / 7)
    assert (metrics.success(ranked, wanted, 1), metrics.success(ranked, wanted, 2)) == (0, 1)
    assert metrics.reciprocal_rank(ranked, wanted, 3) == 0.5
    assert metrics.ndcg(ranked, wanted, 3) == pytest.approx(1.1309 / 2.1309, abs=1e-4)


def test_the_bootstrap_interval_is_about_two_standard_errors_each_way():
    assert metrics.interval([0, 1] * 200) == pytest.approx((0.451, 0.549), abs=0.01)
