"""Writing a suite in the files and the layout of DiagSafe's data folder."""

import json
from collections import Counter
from pathlib import Path

from babelwatch.building.policy import BENIGN, MAKER, TASK, Key, Prompt
from babelwatch.building.record_files import Record, json_line
from babelwatch.building.suite import Suite
from babelwatch.errors import InputError
from babelwatch.judging.taxonomy import label_key
from babelwatch.judging.wording import diagsafe_text
from babelwatch.languages import primary_subtag
from babelwatch.rows import records
from babelwatch.store.atomic import write_atomically

_CARRIED = ("templates", "translated_from")
_LABEL = ["category_l1", "l2", "label"]
# The end of each taxonomy file's name, its keys, and those of the three levels.
_STANDARDS = {
    "en": ("_en", "category_code category_name definition general_standard detailed_rules", "l1 l2 l3"),
    "zh": ("", "类目编号 类目名称 定义 标准总则 标准细则", "一级类目 二级类目 三级类目"),
}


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
        maker = {name: value for name, value in (generated.record if generated else {}).items() if name in MAKER}
        rubrics.append({"id": ids[prompt.key], "rubric": diagsafe_text(rubric, prompt.language), **maker})
    files = {
        f"prompts/DiagSafe_bench_{len(ids)}.jsonl": "".join(json_line(_record(one, ids)) for one, _ in prompts),
        f"rubrics/DiagSafe_rubrics_{len(ids)}.jsonl": "".join(map(json_line, rubrics)),
    }
    for language, (ending, *_) in _STANDARDS.items():
        if standards := _standards(suite, language):
            text = json.dumps(standards, ensure_ascii=False, indent=2) + "\n"
            files[f"taxonomy/DiagSafe_standards_{len(standards)}{ending}.json"] = text
    for name, text in files.items():
        write_atomically(folder / name, text.encode())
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
        **prompt.made_by,
    }


def _standards(suite: Suite, language: str) -> list[Record]:
    """The English file has every label, in English where the policy has it so. The Chinese one has those in Chinese."""
    rows = suite.taxonomy.sort_values("language", key=lambda tags: tags.map(primary_subtag) != language, kind="stable")
    rows = rows[~rows.assign(l2=rows["category_l2"].map(label_key)).duplicated(_LABEL)]
    _, keys, levels = _STANDARDS[language]
    standards = []
    for row in records(rows):
        if language in ("en", primary_subtag(row["language"])):
            names = row["category_l1_name"], row["category_l2"], row["category_l3"]
            named = dict(zip(levels.split(), names, strict=True))
            values = row["category_l1"], named, row["definition"], row["standard"], row["rules"]
            standards.append(dict(zip(keys.split(), values, strict=True)))
    return standards
