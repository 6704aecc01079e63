"""Checks a report against output/report.schema.json."""

import json
from functools import cache

from jsonschema import Draft202012Validator

from support.paths import ROOT


@cache
def report_validator():
    return Draft202012Validator(json.loads((ROOT / "output/report.schema.json").read_text()))


def schema_errors(report):
    """One line for each place where the report breaks the schema."""
    return [f"{error.json_path}: {error.message[:200]}" for error in report_validator().iter_errors(report)]
