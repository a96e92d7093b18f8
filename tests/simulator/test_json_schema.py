"""The check that a schema is JSON Schema, against the jsonschema library."""

from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from loopkit.simulator.validation.fields import JSON_SCHEMA, KEYWORDS

REFERENCE = Draft202012Validator(Draft202012Validator.META_SCHEMA)
VALUES = [
    None,
    True,
    -1,
    0,
    2,
    2.0,
    1.5,
    "string",
    "str",
    "a#b",
    [],
    ["string"],
    ["null", "null"],
    [1],
    [{}],
    {},
]
VALUES += [{"a": {}}, {"a": 1}, {"a": ["b"]}, {"type": "str"}]
NAMES = sorted({*KEYWORDS, *Draft202012Validator.VALIDATORS, "nullable"} - {"$schema"})


def test_every_keyword_takes_the_same_values():
    schemas = [{name: value} for name in NAMES for value in VALUES]
    assert [s for s in schemas if JSON_SCHEMA.isinstance_python(s) != REFERENCE.is_valid(s)] == []


@given(
    st.recursive(
        st.sampled_from(VALUES), lambda inner: st.dictionaries(st.sampled_from(NAMES), inner, max_size=2)
    )
)
def test_nested_schemas_get_the_same_verdict(schema):
    assert JSON_SCHEMA.isinstance_python(schema) == REFERENCE.is_valid(schema)
