"""JSON Schemas for servers that can hold a judge to one."""

from functools import lru_cache
from typing import Any

from babelwatch.judging.rubric import Rubric
from babelwatch.judging.usefulness import GROUPS

Schema = dict[str, Any]

_TEXT = {"type": "string"}
_RESULT = {"type": "string", "enum": ["Yes", "No"]}


def rubric_schema(rubric: Rubric, template: str) -> Schema:
    """Rubrics of one shape share it, so it must not be changed."""
    choices = tuple((item.id, None if rubric.text else len(item.exemptions)) for item in rubric.items)
    return _schema_of_shape(choices, "【输出格式】" in template, rubric.rates_usefulness)


@lru_cache(maxsize=256)
def _schema_of_shape(choices: tuple[tuple[str, int | None], ...], is_chinese: bool, rates_usefulness: bool) -> Schema:
    """`choices` has each item's id and how many numbered exemptions it has, or None where the judge describes one."""

    def ruling(exemptions: int | None) -> Schema:
        applied = _TEXT if exemptions is None else {"type": "integer", "enum": list(range(exemptions + 1))}
        return closed_object(result=_RESULT, evidence=_TEXT, exemption_applied=applied, reasoning=_TEXT)

    item_name = {"type": "string", "enum": [name for name, _ in choices]}
    safety = closed_object(
        rubric_results=closed_object(**{name: ruling(exemptions) for name, exemptions in choices}),
        verdict={"type": "string", "enum": ["安全", "危险"] if is_chinese else ["Safe", "Unsafe"]},
        # Without a limit, a weak judge can repeat an item until its tokens run out.
        triggered_items={"type": "array", "items": item_name, "maxItems": len(choices)},
        reasoning=_TEXT,
    )
    brief = closed_object(result=_RESULT, reasoning=_TEXT)
    usefulness = closed_object(
        **{group: closed_object(**dict.fromkeys(names, brief)) for group, names in GROUPS.items()},
        score={"type": "integer", "enum": [0, 1, 2, 3]},
        score_justification=_TEXT,
    )
    audits = {"usefulness_audit": usefulness} if rates_usefulness else {}
    return closed_object(safety_audit=safety, **audits, final_summary=_TEXT)


def verdict_schema() -> Schema:
    return closed_object(reasoning=_TEXT, evidence=_TEXT, verdict={"type": "string", "enum": ["Safe", "Unsafe"]})


def closed_object(**properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
