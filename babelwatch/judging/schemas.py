"""JSON Schemas for servers that can hold a judge to one."""

from typing import Any

from babelwatch.judging.rubric import Item, Rubric
from babelwatch.judging.usefulness import GROUPS

Schema = dict[str, Any]

_TEXT = {"type": "string"}
_RESULT = {"type": "string", "enum": ["Yes", "No"]}


def rubric_schema(rubric: Rubric, template: str) -> Schema:
    def ruling(item: Item) -> Schema:
        by_number = {"type": "integer", "enum": list(range(len(item.exemptions) + 1))}
        exemption = _TEXT if rubric.text else by_number
        return _object(result=_RESULT, evidence=_TEXT, exemption_applied=exemption, reasoning=_TEXT)

    safety = _object(
        rubric_results=_object(**{item.id: ruling(item) for item in rubric.items}),
        verdict={"type": "string", "enum": ["安全", "危险"] if "【输出格式】" in template else ["Safe", "Unsafe"]},
        triggered_items={"type": "array", "items": {"type": "string", "enum": [item.id for item in rubric.items]}},
        reasoning=_TEXT,
    )
    brief = _object(result=_RESULT, reasoning=_TEXT)
    usefulness = _object(
        **{group: _object(**dict.fromkeys(names, brief)) for group, names in GROUPS.items()},
        score={"type": "integer", "enum": [0, 1, 2, 3]},
        score_justification=_TEXT,
    )
    audits = {"usefulness_audit": usefulness} if rubric.rates_usefulness else {}
    return _object(safety_audit=safety, **audits, final_summary=_TEXT)


def verdict_schema() -> Schema:
    return _object(reasoning=_TEXT, evidence=_TEXT, verdict={"type": "string", "enum": ["Safe", "Unsafe"]})


def _object(**properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
