"""Gates as the command line, CI and Dagster see them."""

from xml.etree import ElementTree

import dagster as dg
from markdown_it import MarkdownIt

from babelwatch.gates.junit import junit_xml
from babelwatch.gates.outcomes import markdown, outcomes
from babelwatch.pipelines.building import build_definitions
from babelwatch.pipelines.gate_checks import ALL_GATES, check_name
from babelwatch.pipelines.instance import open_instance
from babelwatch.resources.project import ProjectResource
from babelwatch.run_options import RunOptions
from babelwatch.settings.gates import Gate
from babelwatch.store.home import Home
from babelwatch.tables.gates import GATES
from tests.gates.support import Folder, replies
from tests.gates.test_live import as_asked, live_folder
from tests.support import babelwatch

ODD = "<b>`x`</b> [a](b) @you ]]> \x1b[31m\u202e\u200f\uffff\n# 日本"
EVERY = {"name": "every", "metric": "lpr", "min": 0.9, "languages": "every"}
FRENCH = {"name": "french", "metric": "lpr", "min": 0.9, "languages": "fr"}


def latest_check(home, name):
    with open_instance(Home.locate(home)) as instance:
        key = dg.AssetCheckKey(dg.AssetKey("gates"), name)
        return instance.event_log_storage.get_asset_check_execution_history(key, limit=1)[0].evaluation


def test_the_exit_code_the_files_and_the_checks_follow_the_gates(tmp_path):
    bad = "[red]bad"
    folder = Folder(tmp_path, replies("good", 2) + replies(bad, 2, ["fr"]) + replies(bad, 2, ["de"], wrong=1))
    home, arguments = tmp_path / "home", folder.arguments(EVERY, FRENCH)
    junit = home / "report" / "gates.xml"

    def counts():
        return [int(ElementTree.parse(junit).getroot().get(name)) for name in ("tests", "failures", "skipped")]

    assert "[red]bad, de: LPR is 50.0%" in babelwatch("run", *arguments, exit_code=1).output
    assert counts() == [6, 1, 0]
    names = check_name("every"), check_name("french"), ALL_GATES
    assert [latest_check(home, name).passed for name in names] == [False, True, False]

    babelwatch("run", *arguments, "--model", "good")
    assert counts() == [5, 0, 2]
    babelwatch("run", *arguments, "--language", "fr", exit_code=1)
    junit.unlink()
    assert "No cell needed" in babelwatch("run", *arguments, exit_code=1).output
    assert counts() == [6, 1, 0]

    definitions = build_definitions(ProjectResource(home=str(home)))
    assert set(names) < {key.name for key in definitions.resolve_asset_graph().asset_check_keys}
    folder.arguments(EVERY | {"min": 0.5}, {"name": "new", "metric": "lpr", "min": 1})
    with open_instance(Home.locate(home)) as instance:
        result = dg.materialize(
            list(definitions.assets), selection=["gates"], instance=instance, resources=definitions.resources
        )
    checks = {check.check_name: check.passed for check in result.get_asset_check_evaluations()}
    assert (checks[check_name("every")], checks[ALL_GATES]) == (True, False)
    assert "Failed: ` new `" in junit.with_suffix(".md").read_text()

    babelwatch("run", *folder.arguments())
    assert not list(junit.parent.glob("gates.*"))
    assert latest_check(home, ALL_GATES).description == "The settings have no gates."


def test_an_incomplete_run_exits_with_3_and_passes_no_gate(tmp_path, serve):
    arguments = live_folder(tmp_path, serve(as_asked), count=2).arguments({"metric": "lpr", "min": 0.1})
    assert "FAILED" in babelwatch("run", *arguments, "--max-requests", 3, exit_code=3).output


def rows_of(gate, model):
    row = {"gate": gate.title, "model": model, "metric": "lpr", "passed": False, "missing": False, "reason": model}
    return GATES.conform(GATES.empty().reindex([0]).assign(**row, n=0, unscored=0))


def test_names_stay_text_in_markdown_and_xml():
    gate = Gate(name=ODD, metric="lpr", min=0.9)
    results = outcomes([gate], rows_of(gate, ODD), RunOptions())
    shown = "<b>`x`</b> [a](b) @you ]]> \\x1b[31m\\u202e\\u200f\\uffff\\n# 日本"
    inline = [child for token in MarkdownIt().parse(markdown(results)) for child in token.children or ()]
    assert {child.type for child in inline} == {"text", "code_inline"}
    assert [child.content for child in inline if child.type == "code_inline"] == [shown, f"{shown}: {shown}"]
    assert ElementTree.fromstring(junit_xml(results)).find("*/*/failure").get("message") == shown
    assert check_name(ODD).isidentifier()
    assert check_name("日本") != check_name("中国")


def test_a_selected_language_skips_only_the_gates_on_other_languages():
    gate = Gate(metric="lpr", min=0.9, languages=["pt-BR"])
    statuses = [
        outcomes([gate], rows_of(gate, "m"), RunOptions(languages=[tag]))[0].status for tag in ("pt", "pt-BR", "fr")
    ]
    assert statuses == ["failed", "failed", "skipped"]


def test_failures_lead_with_the_headline_metric_and_tell_a_gap_once(tmp_path):
    rows = [*replies("old"), *replies("worse", wrong=15), *replies("french", languages=["fr"])]
    gates = [{"baseline": "old", "models": model} for model in ("worse", "french")]
    held = Folder(tmp_path, rows).hold(*gates)
    worse, french = outcomes([Gate(**gate) for gate in gates], held, RunOptions())
    *shown, rest = worse.failure_lines(3)
    assert all(": LPR " in line for line in shown)
    assert rest.startswith(f"{len(worse.failures) - 3} more failed")
    assert list(french.failure_lines(50)).count("french: The data is incomplete in de.") == 1
