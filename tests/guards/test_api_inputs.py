"""Schemathesis against our own OpenAPI description, in this process: no input may give a 500.

FUZZ_EXAMPLES=100 searches for longer.
"""

import os
import re
import sys
from contextlib import suppress

import pytest
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import got_request_exception, request_finished, request_started
from django.db import close_old_connections, transaction
from django.urls import reverse
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode

from movierec.users.tokens import create_token
from tests.guards.rules import subjects

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 3))
PARTS = 4  # The operations are dealt out, so that several test processes can share them.
# A short random search seldom finds these, so each is also tried in every field.
AWKWARD = ["a\0", "nan", "", "²", -1, 2**31, 10**30, 1e308, [[]]]
AWKWARD_IN_JSON = [*AWKWARD, None, True, {}, "\ud800", [10**30], ["a\0"]]


@pytest.fixture
def operations(world, settings):
    settings.ALLOWED_HOSTS = ["localhost"]
    # As Django's test client does, or each request would close the test's transaction.
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    config = schemathesis.Config.from_dict({"generation": {"with-security-parameters": False}})
    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/", WSGIHandler(), config=config)
    yield [result.ok() for result in schema.get_all_operations()]
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


@pytest.mark.timeout(80 * EXAMPLES)
@pytest.mark.parametrize("part", range(PARTS))
def test_no_input_gives_a_server_error(world, operations, part):
    tokens = [create_token(user=user) for user in (world.alice, world.admin)]
    errors, faults = [], {}

    def note_error(**_):
        errors.append(repr(sys.exception()))

    def send(case, token):
        with transaction.atomic():
            status = case.call(headers={"Authorization": f"Bearer {token}"}).status_code
            transaction.set_rollback(True)
        if status >= 500:
            sent = (case.path_parameters, case.query, case.body)
            faults.setdefault(f"{case.operation.label}: {errors[-1][:100]}", ascii(sent))

    got_request_exception.connect(note_error)
    known = known_paths(world)
    for operation in operations[part::PARTS]:
        ids, url = real_ids(operation.path, known)
        valid = generated(operation, GenerationMode.POSITIVE)
        for case in valid + generated(operation, GenerationMode.NEGATIVE):
            for parameters in [case.path_parameters, ids] if ids else [{}]:
                case.path_parameters = parameters
                for token in tokens:
                    send(case, token)
        sound = valid[0]
        if isinstance(sound.body, dict):
            sound.body |= url.body(world)
        insider = tokens[0 if "alice" in url.allowed[operation.method.upper()] else 1]
        for case in awkward_versions(sound):
            send(case, insider)
    assert not faults, "\n".join(f"{fault} for {sent}" for fault, sent in faults.items())


def generated(operation, mode):
    cases = []

    @seed(0)
    @settings(
        max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
    )
    @given(operation.as_strategy(generation_mode=mode))
    def collect(case):
        cases.append(case)

    # An operation that takes no input has no invalid one.
    with suppress(Unsatisfiable, schemathesis.core.control.SkipTest):
        collect()
    return cases


def awkward_versions(case):
    operation = case.operation
    sound = {"path_parameters": case.path_parameters, "query": case.query or {}}
    if isinstance(case.body, dict) and case.media_type == "application/json":
        sound |= {"body": case.body, "media_type": case.media_type}
    for name in case.path_parameters:
        for value in ["a%00", 2**31, 10**30]:
            yield operation.Case(
                **sound | {"path_parameters": case.path_parameters | {name: value}}
            )
    for parameter in operation.query:
        for value in AWKWARD:
            yield operation.Case(**sound | {"query": sound["query"] | {parameter.name: value}})
    if "body" in sound:
        for name in body_fields(operation):
            for value in AWKWARD_IN_JSON:
                yield operation.Case(**sound | {"body": case.body | {name: value}})


def body_fields(operation):
    described = operation.definition.raw["requestBody"]["content"]["application/json"]["schema"]
    components = operation.schema.raw_schema["components"]["schemas"]
    return components[described["$ref"].rpartition("/")[2]]["properties"]


def known_paths(world):
    return {
        reverse(name, args=url.arguments(world)): (url.arguments(world), url)
        for subject in subjects().values()
        for name, url in subject.URLS.items()
    }


def real_ids(template, known):
    """Path parameters that lead to something, since random ones end in a 404."""
    names = re.findall(r"{(\w+)}", template)
    for path, (arguments, url) in known.items():
        ids = dict(zip(names, arguments, strict=False))
        if len(arguments) == len(names) and template.format(**ids) == path:
            return ids, url
    raise LookupError(f"{template} has no expectation")
