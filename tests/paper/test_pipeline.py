import pandas as pd
from click.testing import CliRunner

from babelwatch.cli.main import main

FRENCH = "Aujourd'hui, nous allons nous promener dans la forêt avec les enfants."
ENGLISH = "The weather is wonderful today, so we are going for a walk."


def test_a_run_stores_both_analyses(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def babelwatch(*arguments):
        result = CliRunner().invoke(main, [*arguments, "--home", "home"], catch_exceptions=False)
        assert result.exit_code == 0, result.output

    # Each source has one more reply with an English line than the last.
    replies = [
        {"source": f"s{mixed}", "id": row, "response": f"{FRENCH}\n{ENGLISH if row < mixed else ''}", "tone": row % 2}
        for mixed in range(5)
        for row in range(4)
    ]
    pd.DataFrame(replies).assign(language="fr", prompt="Que fait-on ?").to_csv("tiny.csv", index=False)
    babelwatch("run", "tiny.csv", "--profile", "paper")
    for table in ("correlations", "breakdown"):
        babelwatch("export", f"confusion_{table}", "--to", f"{table}.parquet")

    correlations = pd.read_parquet("correlations.parquet").query("lce == 'lce_line' and rate == 'lpr'")
    assert correlations["spearman"].round(9).tolist() == [-1, -1]
    lpr = pd.read_parquet("breakdown.parquet").dropna(subset="model").set_index(["by", "value"])["lpr"].round(9)
    assert lpr["tone"].to_dict() == {"0": 0.4, "1": 0.6}
    assert lpr["prompt_length"].to_dict() == {"0 to 49 characters": 0.5}
