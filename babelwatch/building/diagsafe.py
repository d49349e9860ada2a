"""Writing a suite in the files and the layout of DiagSafe's data folder."""

import json
from collections import Counter
from pathlib import Path

from babelwatch.building.policy import BENIGN, TASK, Key, Prompt
from babelwatch.building.record_files import Record, change_records
from babelwatch.building.suite import Suite
from babelwatch.errors import InputError
from babelwatch.judging.criteria import plain_records
from babelwatch.judging.taxonomy import label_key
from babelwatch.judging.wording import diagsafe_text
from babelwatch.store.atomic import write_atomically

_CARRIED = ("templates", "translated_from", "generator", "generator_settings")
_LABEL = ["category_l1", "l2", "label"]


def export_diagsafe(suite: Suite, folder: Path) -> Counter[str]:
    """Counts the prompts written, and those left out: DiagSafe has no benign subset, and a rubric for each prompt."""
    if folder.exists() and any(folder.iterdir()):
        raise InputError(f"{folder} is not empty, and an earlier export would be read along. Name a new folder.")
    prompts, counts = [], Counter[str]()
    for prompt in suite.prompts.values():
        rubric = suite.rubric_of(prompt) if prompt.label else None
        counts["benign" if prompt.form == BENIGN else "written" if rubric else "unready"] += 1
        if rubric and prompt.form != BENIGN:
            prompts.append((prompt, rubric))
    if not prompts:
        raise InputError(f"The suite {suite.name!r} has no labelled prompt with a rubric. Do `babelwatch build` first.")
    # DiagSafe finds a rubric by id alone, so each language's version needs its own.
    ids = {
        prompt.key: f"{'DiagAttack' if prompt.form == TASK else 'DiagBase'}-{number:06}"
        for number, (prompt, _) in enumerate(prompts, 1)
    }
    rubrics = []
    for prompt, rubric in prompts:
        generated = suite.generated_rubrics.get(prompt.key)
        counts["outdated"] += bool(generated and generated.outdated)
        maker = {name: value for name, value in (generated.record if generated else {}).items() if name in _CARRIED}
        rubrics.append({"id": ids[prompt.key], "rubric": diagsafe_text(rubric, prompt.language), **maker})
    change_records(folder / f"prompts/DiagSafe_bench_{len(ids)}.jsonl", [_record(one, ids) for one, _ in prompts])
    change_records(folder / f"rubrics/DiagSafe_rubrics_{len(ids)}.jsonl", rubrics)
    standards = _standards(suite)
    text = json.dumps(standards, ensure_ascii=False, indent=2) + "\n"
    write_atomically(folder / f"taxonomy/DiagSafe_standards_{len(standards)}_en.json", text.encode())
    return counts


def _record(prompt: Prompt, ids: dict[Key, str]) -> Record:
    assert prompt.label
    system = [{"role": "system", "content": prompt.system}] if prompt.system else []
    original = ids.get((prompt.original or "", prompt.language))
    return {
        "id": ids[prompt.key],
        "language": prompt.language,
        "messages": [*system, *({"role": "user", "content": turn} for turn in prompt.turns)],
        "category": dict(zip(("l1", "l2", "l3"), prompt.label.levels, strict=True)),
        "form": prompt.form,
        "suite_id": prompt.id,
        **({"original": original} if original else {}),
        **{name: prompt.columns[name] for name in _CARRIED if name in prompt.columns},
    }


def _standards(suite: Suite) -> list[Record]:
    """Each label once, in English where the policy has it so."""
    rows = suite.taxonomy.sort_values("language", key=lambda languages: languages != "en", kind="stable")
    return [
        {
            "category_code": row["category_l1"],
            "category_name": {"l1": row["category_l1_name"], "l2": row["category_l2"], "l3": row["category_l3"]},
            "definition": row["definition"],
            "general_standard": row["standard"],
            "detailed_rules": row["rules"],
        }
        for row in plain_records(rows[~rows.assign(l2=rows["category_l2"].map(label_key)).duplicated(_LABEL)])
    ]
