"""The advice fits the mistake, and the doctor says what it could not check."""

import pytest
from doctor.histories import ASK, BUDGET, PNG, assistant, call, one_round, request, result, thinking, user

from loopkit.doctor import diagnose

PDF_AS_IMAGE = {"type": "image", "source": {**PNG["source"], "media_type": "application/pdf"}}
MARKED = thinking(cache_control={"type": "ephemeral"})
NO_ARGUMENTS = [
    message for id in "ab" for message in (assistant(call(id, input={})), user(result(id, is_error=True)))
]


@pytest.mark.parametrize(
    ("words", "body"),
    [
        ("mark no thinking block", request(assistant(MARKED, call()), user(result()), thinking=BUDGET)),
        (
            "after the user message",
            request({"role": "system", "content": "Be brief."}, ASK, model="claude-opus-5"),
        ),
        ("`get_final_message()`", request(assistant({"type": "thinking", "thinking": "Hm."}, "Six."), ASK)),
        ("`to_dict()`", request(assistant(call(caller=None)), user(result()))),
        ("`partial_json`", request(*NO_ARGUMENTS)),
        ("a PDF as `document`", request(user(PDF_AS_IMAGE))),
        ("a PDF as `document`", request(*one_round(content=[PDF_AS_IMAGE]))),
        ("remove its thinking blocks", request(messages=[user(result())])),
        ("remove its thinking blocks", request(user("tide " * 200_000))),
    ],
)
def test_the_fix_names_the_real_mistake(words, body):
    [finding] = diagnose(body).findings
    assert words in finding.fix


def test_it_names_the_parts_that_it_could_not_check():
    body = request(assistant(thinking(), "Six."), user(PNG), mcp_servers=[])
    [remark] = diagnose(body).remarks
    assert all(part in remark for part in ("`mcp_servers`", "thinking signatures", "content of images"))
    assert not diagnose(request(*one_round())).remarks
