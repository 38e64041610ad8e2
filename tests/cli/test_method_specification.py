import pytest

from graphwsd.cli.method_specification import parse_method, parse_system
from graphwsd.errors import InputError
from graphwsd.evaluation import RandomSenses
from graphwsd.methods import Curvature, Sentclustering


@pytest.mark.parametrize(
    ("specification", "expected"),
    [
        ("curvature", Curvature()),
        ("curvature:merge=None,size=200", Curvature(merge=None, size=200)),
        ("curvature: min-size = 4, reattach=false,", Curvature(min_size=4, reattach=False)),
        ("curvature:edges=mixed,threshold=.4", Curvature(edges="mixed", threshold=0.4)),
        ("random:n_senses=2", RandomSenses(2)),
        (
            "sentclustering:seeds={'bank': {'a': ['loan', 'rate']}},split=False",
            Sentclustering(seeds={"bank": {"a": ["loan", "rate"]}}, split=False),
        ),
    ],
)
def test_specification_sets_parameters(specification, expected):
    assert parse_method(specification) == parse_system(specification) == expected


@pytest.mark.parametrize(
    ("specification", "message"),
    [
        ("curvatur:size=2", "curvature"),
        ("curvature:sise=2", "'sise'.*size"),
        ("curvature:size", "PARAMETER=VALUE"),
        ("curvature:size=2,size=3", "once"),
        ("curvature:size=large", "size.*'large'"),
        ("curvature:merge=0,5", "merge"),
        ("curvature:reattach=no", "True or False"),
    ],
)
def test_invalid_specification_names_the_cause(specification, message):
    with pytest.raises(InputError, match=message):
        parse_method(specification)


def test_key_path_is_not_parsed():
    assert parse_system(r"C:\keys\size=2.key") == r"C:\keys\size=2.key"
