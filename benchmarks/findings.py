"""Print the tables of docs/findings.md, from a home with the benchmark scored under both profiles. It is only read."""

from pathlib import Path

import numpy as np
import pandas as pd
from similarity_inputs import every_source, options

from babelwatch.confusion.measure import measure_replies
from babelwatch.explaining.comparison import Method, Source
from babelwatch.explaining.matrices import REPLY_INPUTS, count_matrices, inversion_matrices, pool_models, reply_matrices
from babelwatch.explaining.permutation import ALPHA
from babelwatch.explaining.scores import score_matrices
from babelwatch.inversion import summaries
from babelwatch.inversion.reading import result_files
from babelwatch.inversion.scoring import checked_results, score_results
from babelwatch.inversion.training import script_family
from babelwatch.settings.root import Settings
from babelwatch.store.home import Home
from babelwatch.store.tables import Store
from babelwatch.tables.confusion import CONFUSION
from babelwatch.tables.inversion import INVERSION_LCE
from babelwatch.tables.matrices import LEVELS, SETTINGS
from babelwatch.tables.similarity import WITHOUT_ENGLISH
from babelwatch.typology.codes import UNKNOWN, detector_languages
from babelwatch.typology.square import square

CONTROL_LINES = 300


def same_script():
    """A rival that knows nothing of meaning, structure or descent."""
    languages = sorted(detector_languages())
    scripts = np.array([script_family(language) for language in languages])
    return Source.from_matrix("same script", "", square(languages, (scripts[:, None] == scripts).astype(float)))


def control_matrices(folder, languages, profile, settings):
    """Of text that is all in the right language, so that any confusion is the detectors' own."""
    texts = [
        (line, language)
        for language in languages
        for line in (folder / f"{language}.txt").read_text(encoding="utf-8").splitlines()[:CONTROL_LINES]
    ]
    lines, expected = zip(*texts, strict=True)
    measured = measure_replies(lines, expected, profile, settings.detection)
    also_expected = "en" if profile == "paper" else ""
    described = measured.assign(model="", task="monolingual", language=expected, also_expected=also_expected)
    return count_matrices(described, profile)


def print_table(title, rows):
    frame = pd.DataFrame(rows)
    lines = [frame.columns, ["---"] * frame.shape[1], *frame.to_numpy()]
    print(f"\n{title}\n", *(f"| {' | '.join(map(str, line))} |" for line in lines), sep="\n")


def tested(row, suffix=""):
    if pd.isna(row[f"p_value{suffix}"]):
        return "too little"
    cell = f"{row[f'association{suffix}']:.2f} ({row[f'p_value{suffix}']:.2f})"
    return f"**{cell}**" if row[f"p_value{suffix}"] <= ALPHA else cell


def winner(rows, suffix):
    best = next((row for row in rows if row.get(f"rank{suffix}") == 1), None)
    if best is None:
        return "too little"
    passing = sum(row[f"p_value{suffix}"] <= ALPHA for row in rows)
    return f"{best['similarity']} {best[f'association{suffix}']:.2f} ({passing})" if passing else "none"


def print_sources(title, scores):
    table = {}
    for row in (row for row in scores if row["setting"] == "all"):
        level = f"{row['level'].title()}s"
        table.setdefault(row["similarity"], {"Source": row["similarity"]}).update(
            {
                f"{level}: KL / uniform": f"{row['kl']:.2f} / {row['kl_uniform']:.2f}",
                f"{level}: test": tested(row),
                f"{level}: test, no English": tested(row, WITHOUT_ENGLISH),
            }
        )
    print_table(title, table.values())


def winners(name, profile, scores, settings):
    for setting in settings:
        cells = {"Data": name, "Profile": profile, "Setting": setting}
        for level in LEVELS:
            rows = [row for row in scores if (row["level"], row["setting"]) == (level, setting)]
            cells[f"{level.title()}s"] = winner(rows, "")
            cells[f"{level.title()}s, no English"] = winner(rows, WITHOUT_ENGLISH)
        yield cells


def print_english(pooled):
    foreign = pooled[(pooled["setting"] == "all") & (pooled["expected"] != pooled["found"])]
    foreign = foreign[foreign["found"] != UNKNOWN]
    mass = foreign.assign(mass=foreign["value"] * foreign["replies"]).pivot_table("mass", "found", "level", "sum")
    print("\nEnglish's share of the confusion:", (mass.loc["en"] / mass.sum()).round(3).to_dict())
    commonest = foreign.query("level == 'line' and found != 'en'").nlargest(8, "occurrences")
    print("Next, in replies:", commonest[["expected", "found", "occurrences"]].to_numpy().tolist())


def print_inversion(results):
    summary = {profile: summaries.summarize(rows) for profile, rows in results.items()}
    for by in ("training", "step"):
        table = {}
        for profile, rows in summary.items():
            chosen = (rows["by"] == by) & (rows["setting"] == "crosslingual") & (rows["step"].isna() | (by == "step"))
            for row in rows[chosen].to_dict("records"):
                for level in LEVELS:
                    mean, low, high = (row[f"lce_{level}{end}"] for end in ("", "_low", "_high"))
                    cells = table.setdefault(row["value"], {by.title(): row["value"]})
                    interval = "" if pd.isna(low) else f" ({low:.2f}–{high:.2f})"
                    cells[f"{level.title()} LCE, {profile}"] = f"{mean:.2f}{interval}"
        print_table(f"MTEI, crosslingual, by {by}", table.values())
    print("\nModels:", results["default"].groupby("training")["model"].nunique().to_dict())
    for profile, rows in results.items():
        correlations = summaries.correlate(rows).query("setting == 'all'").set_index("level")["spearman"]
        print(f"Spearman of LCE and embedding cosine, {profile}:", correlations.round(2).to_dict())


def main():
    parser = options(__doc__)
    parser.add_argument("mtei", type=Path, help="the folder of the authors' dataset2langdist files")
    parser.add_argument("control", type=Path, help="a folder of clean text, as ar.txt, de.txt and so on")
    given = parser.parse_args()
    settings = Settings(inversion={"results": [{"path": given.mtei / "*_multi_*.csv"}]})
    best, inversions = [], {}
    for profile in ("default", "paper"):
        sources = [*every_source(given.typology, profile), same_script()]
        replies = Store(Home(given.home).tables, profile).read(CONFUSION, columns=[*REPLY_INPUTS, "signature"])
        if replies.empty:
            parser.error(f"{given.home} has no replies scored with --profile {profile}")
        print(f"\n{len(replies):,} replies;", *replies["signature"].dropna().unique())
        [results] = checked_results(result_files(settings.inversion), profile, settings.detection)
        inversions[profile] = INVERSION_LCE.conform(score_results(results, profile, settings.detection))
        for name, matrices in {
            "LCB": reply_matrices(replies, profile, settings),
            "MTEI": inversion_matrices(inversions[profile], profile),
            "Control": control_matrices(given.control, sorted(set(replies["language"])), profile, settings),
        }.items():
            pooled = pool_models(matrices, profile)
            scores = score_matrices(pooled, sources, Method(profile, 1000, 0)).overall
            best += winners(name, profile, scores, ["all"] if name == "Control" else SETTINGS)
            if name != "Control":
                print_sources(f"{name}, profile {profile}", scores)
            if (name, profile) == ("LCB", "default"):
                print_english(pooled)
    print_table("The best source, its association, and how many pass", sorted(best, key=lambda row: row["Data"]))
    print_inversion(inversions)


if __name__ == "__main__":
    main()
