"""From inversion results to the rows of `inversion_lce`."""

import json
import math
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from typing import Any

import pandas as pd

from babelwatch.confusion import measure
from babelwatch.confusion.entropy import entropy_term, floored_entropy, published_entropy
from babelwatch.errors import InputError
from babelwatch.inversion.reading import read_results
from babelwatch.inversion.training import kind_of_training
from babelwatch.languages import primary_subtag, script_of, standard_tag
from babelwatch.settings.detection import DetectionSettings
from babelwatch.settings.typology import InversionFiles
from babelwatch.tables.inversion import RUN_KEY
from babelwatch.tables.matrices import LEVELS
from babelwatch.typology.codes import label_of

_UNSPACED_SCRIPTS = {"Jpan", "Thai", "Laoo", "Khmr", "Mymr", "Tibt"}


def checked_results(files: Sequence[InversionFiles], profile: str, settings: DetectionSettings) -> list[pd.DataFrame]:
    """Each experiment's results. Raises InputError for anything that could not be scored, and labels no text."""
    experiments: dict[str, list[pd.DataFrame]] = {}
    for file, results in enumerate(map(read_results, files)):
        if len(results):
            experiments.setdefault(results["experiment"].iloc[0], []).append(_described(results).assign(file=file))
    checked = []
    for pieces in experiments.values():
        results = pd.concat(pieces, ignore_index=True)
        if "shares" in results:
            _check_shares(results)
            checked.append(_with_every_step(results) if profile == "paper" else results)
        else:
            _check_languages(results, profile, settings)
            checked.append(results)
    return [results for results in checked if len(results)]


def score_results(results: pd.DataFrame, profile: str, settings: DetectionSettings) -> pd.DataFrame:
    """One experiment's rows."""
    if "shares" in results:
        return _score_shares(results, profile)
    scored = [_score_texts(texts, profile, settings) for _, texts in results.groupby("train", sort=False)]
    return pd.concat(scored).sort_index().assign(number=results.groupby(RUN_KEY).cumcount())


def _with_every_step(results: pd.DataFrame) -> pd.DataFrame:
    """The published figures leave out an eval language for which a model lacks a step."""
    steps = results.groupby(["file", "model", "train", "eval"])["step"].transform("size")
    return results[steps == results.groupby("file")["step"].transform("nunique")]


def _described(results: pd.DataFrame) -> pd.DataFrame:
    described = {
        written: ("+".join(sorted(set(map(label_of, written)))), kind_of_training(list(map(standard_tag, written))))
        for written in set(results["train"])
    }
    train, training = zip(*(described[written] for written in results["train"]), strict=True)
    evaluated = list(map(label_of, results["eval"]))
    trained_on = (language in languages.split("+") for language, languages in zip(evaluated, train, strict=True))
    settings = ["monolingual" if known else "crosslingual" for known in trained_on]
    return results.assign(train_languages=train, training=training, eval_language=evaluated, setting=settings)


def _check_shares(results: pd.DataFrame) -> None:
    if "text" in results:
        raise InputError(
            f"inversion results: the experiment {results['experiment'].iloc[0]!r} has both texts and ready-made "
            "shares, which come from other detectors. Give each its own `experiment`."
        )
    key = [*RUN_KEY, "level"]
    if (repeated := results.duplicated(key)).any():
        second = results[repeated].iloc[0]
        first = results[(results[key] == second[key]).all(axis=1)].iloc[0]
        raise InputError(
            f"{second['place']}: {first['place']} has the same model, languages and step. "
            "Delete one, or give each file its own `experiment`."
        )


def _check_languages(results: pd.DataFrame, profile: str, settings: DetectionSettings) -> None:
    for place, train, evaluated in results.drop_duplicates(["train", "eval"])[["place", "train", "eval"]].to_numpy():
        try:
            for written in (*train, evaluated):
                measure.check_language(standard_tag(written), profile, settings)
        except InputError as error:
            raise InputError(f"{place}: {error}") from None


def _score_shares(results: pd.DataFrame, profile: str) -> pd.DataFrame:
    """The line and the word file of one run give one row."""
    rows: dict[tuple, dict[str, object]] = {}
    for result in results.to_dict("records"):
        written, expected = result["shares"], [*result["train"], result["eval"]]
        shares = _by_label(written)
        if profile == "paper":
            # Codes count as written, so `ara` is foreign where `arb` is expected.
            lce = _entropy(written, {code.partition("_")[0] for code in expected}, profile)
        else:
            lce = _entropy(shares, set(map(label_of, expected)), profile) if shares else math.nan
        row = rows.setdefault(tuple(result[name] for name in RUN_KEY), {str(k): v for k, v in result.items()})
        row |= {f"lce_{result['level']}": lce, f"{result['level']}_shares": json.dumps(shares) if shares else None}
    return pd.DataFrame(list(rows.values())).assign(number=0, signature=f"profile:{profile}|shares:as-given")


def _score_texts(results: pd.DataFrame, profile: str, settings: DetectionSettings) -> pd.DataFrame:
    """Of one set of train languages."""
    train = tuple(map(standard_tag, results["train"].iloc[0]))
    tags = list(map(standard_tag, results["eval"]))
    # Allowing the train languages also tells the default detector to look for them.
    detection = settings.model_copy(update={"allowed_languages": train})
    measured = measure.measure_replies(results["text"].tolist(), tags, profile, detection)
    columns: dict[str, list] = {"bleu": list(map(_bleu, results["text"], results["original"], tags))}
    for level in LEVELS:
        columns[f"{level}_shares"] = mixes = measured[f"{level}_shares"].tolist()
        columns[f"lce_{level}"] = [
            math.nan if pd.isna(mix) else _entropy(json.loads(mix), set(map(primary_subtag, (*train, tag))), profile)
            for mix, tag in zip(mixes, tags, strict=True)
        ]
    return results.assign(**columns, signature=text_signature(profile, settings))


def text_signature(profile: str, settings: DetectionSettings) -> str:
    return measure.signature(profile, settings.model_copy(update={"allowed_languages": ()}))


def _by_label(written: Mapping[str, float]) -> dict[str, float]:
    shares: dict[str, float] = defaultdict(float)
    for code, share in written.items():
        shares[label_of(code)] += share
    return {label: share for label, share in sorted(shares.items()) if share}


def _entropy(shares: Mapping[str, float], expected: Collection[str], profile: str) -> float:
    """Any shortfall from 1 counts as one more unexpected language."""
    formula = published_entropy if profile == "paper" else floored_entropy
    return formula(shares, expected) + entropy_term(round(1 - sum(shares.values()), 2), expected=False)


def _bleu(text: str, original: str, tag: str) -> float:
    # sacreBLEU gives a perfect match a hair over 100.
    return math.nan if pd.isna(original) else min(_bleu_scorer(tag)(text, [original]).score, 100)


@cache
def _bleu_scorer(tag: str) -> Callable[[str, list[str]], Any]:
    from sacrebleu.metrics import BLEU

    tokenizer = "zh" if primary_subtag(tag) == "zh" else "char" if script_of(tag) in _UNSPACED_SCRIPTS else "13a"
    return BLEU(tokenize=tokenizer, effective_order=True).sentence_score
