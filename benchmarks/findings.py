"""Print the tables of docs/findings.md. The homes are only read."""

from pathlib import Path

import numpy as np
import pandas as pd
from similarity_inputs import every_source, options

from babelwatch.explaining.comparison import Method, Source
from babelwatch.explaining.matrices import REPLY_INPUTS, inversion_matrices, pool_models, reply_matrices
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
from babelwatch.tables.matrices import LEVELS
from babelwatch.typology.codes import detector_languages
from babelwatch.typology.square import square

RIVAL = "same script"


def same_script():
    languages = sorted(detector_languages())
    scripts = np.array([script_family(language) for language in languages])
    return Source.from_matrix(RIVAL, "", square(languages, (scripts[:, None] == scripts).astype(float)))


def print_table(title, rows):
    frame = pd.DataFrame(rows)
    lines = [frame.columns, ["---"] * frame.shape[1], *frame.to_numpy()]
    print(f"\n{title}\n", *(f"| {' | '.join(map(str, line))} |" for line in lines), sep="\n")


def tested(row, suffix=""):
    if pd.isna(row.get(f"p_value{suffix}")):
        return "too little"
    return f"{row[f'association{suffix}']:.2f} ({row[f'p_value{suffix}']:.3f})"


def winner(rows, suffix):
    best = next((row for row in rows if row.get(f"rank{suffix}") == 1), None)
    if best is None:
        return "too little"
    passing = sum(row[f"p_value{suffix}"] <= 0.05 for row in rows)
    return f"{best['similarity']} {best[f'association{suffix}']:.2f} ({passing})" if passing else "none"


def print_scores(name, profile, matrices, sources):
    pooled = pool_models(matrices, profile)
    scores = score_matrices(pooled, sources, Method(profile, 1000, 0)).overall
    by_key = {(row["level"], row["setting"], row["similarity"]): row for row in scores}
    table = []
    for source in sources:
        cells = {"Source": source.name}
        for level in LEVELS:
            row = by_key[level, "all", source.name]
            cells[f"{level.title()}s: KL / uniform"] = f"{row['kl']:.2f} / {row['kl_uniform']:.2f}"
            cells[f"{level.title()}s: association (p)"] = tested(row)
            cells[f"{level.title()}s, no English"] = tested(row, "_without_english")
        table.append(cells)
    print_table(f"{name}, profile {profile}, setting all", table)
    foreign = pooled[(pooled["setting"] == "all") & (pooled["expected"] != pooled["found"])]
    if profile == "default":
        mass = foreign.assign(mass=foreign["value"] * foreign["replies"]).pivot_table("mass", "found", "level", "sum")
        print("\nEnglish's share of the confusion:", (mass.loc["en"] / mass.sum()).round(3).to_dict())
    winners = {"Data": name, "Profile": profile}
    for level, setting in [(level, setting) for level in LEVELS for setting in ("monolingual", "crosslingual")]:
        rows = [by_key[level, setting, source.name] for source in sources]
        winners[f"{level.title()}s, {setting}"] = f"{winner(rows, '')}; {winner(rows, '_without_english')}"
    return winners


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
                    cells[f"{level.title()} LCE, {profile}"] = f"{mean:.2f} ({low:.2f}–{high:.2f})"
        print_table(f"MTEI, crosslingual, by {by}", table.values())
    for profile, rows in results.items():
        correlations = summaries.correlate(rows).query("setting == 'all'").set_index("level")["spearman"]
        print(f"\nSpearman of LCE and embedding cosine, {profile}:", correlations.round(2).to_dict())


def main():
    parser = options(__doc__)
    parser.add_argument("paper_home", type=Path, help="the same under the paper profile; it may be the same home")
    parser.add_argument("mtei", type=Path, help="the folder of the authors' dataset2langdist files")
    given = parser.parse_args()
    settings = Settings(inversion={"results": [{"path": given.mtei / "*_multi_*.csv"}]})
    winners, inversions = [], {}
    for profile, home in (("default", given.home), ("paper", given.paper_home)):
        sources = [*every_source(given.typology, profile), same_script()]
        replies = Store(Home(home).tables, profile).read(CONFUSION, columns=[*REPLY_INPUTS, "signature"])
        print(f"\n{len(replies):,} replies;", *replies["signature"].dropna().unique())
        winners.append(print_scores("LCB", profile, reply_matrices(replies, profile, settings), sources))
        [results] = checked_results(result_files(settings.inversion), profile, settings.detection)
        inversions[profile] = INVERSION_LCE.conform(score_results(results, profile, settings.detection))
        winners.append(print_scores("MTEI", profile, inversion_matrices(inversions[profile], profile), sources))
    print_table("The best source with English; without (association, and how many pass)", winners)
    print_inversion(inversions)


if __name__ == "__main__":
    main()
