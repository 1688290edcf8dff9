import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from benchmarks.service_process import serving

SCHEMA = """
features:
  - {name: rent, type: number, range: [0, 10]}
  - {name: pets, type: boolean}
"""
# OpenAPI doesn't know the features, so made-up options would all be refused at the door.
RENT = st.floats(0, 10) | st.floats(-9e4, 9e4) | st.floats(-1e149, 1e149)
OPTION = st.fixed_dictionaries({"rent": RENT, "pets": st.booleans()})


def test_schemathesis_finds_no_server_error(tmp_path):
    (tmp_path / "flats.yaml").write_text(SCHEMA)
    with serving(tmp_path, "--schema", "flats.yaml") as service:
        api = schemathesis.openapi.from_url(f"{service.url}/openapi.json")
        link = api["/v1/links"]["POST"].Case(body={"person": "0"}).call().json()["url"]
        headers = {"Authorization": f"Bearer {link.partition('#')[2]}"}
        api["/v1/study"]["GET"].Case().call(headers=headers)
        succeeded = set()

        @settings(max_examples=8, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
        @given(data=st.data())
        def fuzz(operation, mode, data):
            case = data.draw(operation.as_strategy(generation_mode=mode))
            has_options = operation.path.endswith(("choices", "rank", "simulate"))
            if mode.is_positive and has_options:
                case.body["options"] = data.draw(st.lists(OPTION, min_size=2, max_size=3))
            checks = [not_a_server_error, response_schema_conformance]
            if case.call_and_validate(headers=headers, checks=checks).status_code < 300:
                succeeded.add(operation.path)

        operations = [result.ok() for result in api.get_all_operations()]
        for operation in sorted(operations, key=lambda each: each.method == "delete"):
            fuzz(operation, schemathesis.GenerationMode.POSITIVE)
            if operation.body:
                fuzz(operation, schemathesis.GenerationMode.NEGATIVE)
    assert {"/v1/choices", "/v1/rank", "/v1/weights", "/v1/feedback", "/v1/study"} <= succeeded
