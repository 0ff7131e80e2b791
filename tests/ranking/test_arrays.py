import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spinshelf_engine.graph.arrays import among_largest, largest, mixed, mixed_pair


@given(st.lists(st.integers(0, 4), max_size=12), st.integers(0, 14))
def test_the_largest_values_are_those_of_a_stable_sort(values, count):
    expected = sorted(range(len(values)), key=lambda at: -values[at])[:count]
    assert largest(np.array(values), count).tolist() == expected
    assert among_largest(np.array(values), count).tolist() == sorted(expected)


@given(*[st.integers(-(2**63), 2**63 - 1)] * 2)
def test_a_pair_of_hashes_is_mixed_alike_in_and_out_of_arrays(first, second):
    assert mixed(np.array([first]), np.array([second])).tolist() == [mixed_pair(first, second)]
