"""The dry run and the caps, and Dagster's job and checks."""

import dagster as dg
import pytest

from babelwatch.pipelines.building import build_definitions
from babelwatch.pipelines.instance import open_instance
from babelwatch.resources.project import ProjectResource
from babelwatch.store.home import Home
from babelwatch.tables.building import CHECKS
from tests.building.support import by_key, edit, sentence
from tests.support import babelwatch, snapshot_of

FULL = {"forms": ["direct", "template", "task", "benign"], "templates": "templates.csv", "languages": ["en", "fr"]}


def sent(shop):
    return shop.generator.prompts + shop.judge.prompts


def test_the_dry_run_changes_nothing_and_counts_what_is_then_sent(shop):
    shop.set(**FULL)
    before = snapshot_of(shop.folder)
    assert "66 requests to send" in babelwatch("build", "--dry-run", *shop.options).output
    assert (snapshot_of(shop.folder), sent(shop)) == (before, [])
    babelwatch("build", *shop.options)
    assert len(sent(shop)) == 66
    assert babelwatch("build", "--dry-run", *shop.options).output.startswith("0 requests")
    shop.change_rule()
    assert "16 requests to send" in babelwatch("build", "--dry-run", "--renew", *shop.options).output


def test_capped_builds_add_up_to_one_whole_build(shop):
    shop.set(**FULL)
    for total in range(11, 66, 11):
        assert "Build again" in babelwatch("build", "--max-requests", 11, *shop.options, exit_code=3).output
        assert len(sent(shop)) == total
    babelwatch("build", "--max-requests", 11, *shop.options)
    assert len(sent(shop)) == len(set(sent(shop))) == 66
    assert len(by_key(shop.prompts)) == len(by_key(shop.rubrics)) == 24


def test_a_cap_on_cost_needs_prices_and_holds(shop):
    assert "needs the price of generator" in babelwatch("build", "--max-cost", 9, *shop.options, exit_code=2).output
    # Each scripted reply has five tokens, and so costs 5.
    priced = {"price": {"input": 0, "output": 1e6}, "max_tokens": 5}
    shop.document["judges"][0] |= priced
    shop.set(generator=shop.document["building"]["generator"] | priced)
    assert "Estimated cost: 45.0000" in babelwatch("build", "--dry-run", *shop.options).output
    babelwatch("build", "--max-cost", 22, *shop.options, exit_code=3)
    assert len(sent(shop)) == 4


def test_a_missing_key_of_the_judge_is_found_before_the_generator_is_paid(shop, monkeypatch):
    monkeypatch.delenv("SHOP_JUDGE_KEY", raising=False)
    shop.document["judges"][0]["api_key_env"] = "SHOP_JUDGE_KEY"
    shop.set()
    assert "SHOP_JUDGE_KEY" in babelwatch("build", *shop.options, exit_code=2).output
    assert sent(shop) == []


@pytest.fixture
def definitions(shop):
    return build_definitions(ProjectResource(home=str(shop.folder / "home"), config=str(shop.config)))


def latest_checks(instance):
    keys = {name: dg.AssetCheckKey(dg.AssetKey("build_quality"), name) for name in CHECKS}
    found = instance.event_log_storage.get_latest_asset_check_execution_by_key(list(keys.values()))
    return {name: found[key].evaluation for name, key in keys.items()}


def test_the_job_builds_and_the_asset_checks_follow_the_files(shop, definitions):
    declared = definitions.resolve_asset_graph().asset_check_keys
    assert {key.name for key in declared if key.asset_key == dg.AssetKey("build_quality")} == {"schema", *CHECKS}
    job = definitions.resolve_job_def("build")
    with open_instance(Home.locate(shop.folder / "home")) as instance:
        capped = {"ops": {"missing_records": {"config": {"max_requests": 2}}}}
        assert not job.execute_in_process(capped, instance=instance, raise_on_error=False).success
        assert len(sent(shop)) == 2
        assert not any(check.passed for check in latest_checks(instance).values())

        job.execute_in_process(instance=instance)
        assert (len(by_key(shop.rubrics)), len(sent(shop))) == (3, 9)
        assert all(check.passed for check in latest_checks(instance).values())

        # Neither a gap nor a fault makes materializing generate anything.
        edit(shop.prompts, ("diagnosis-1t-en1", "en"), messages=[sentence("fr", 1)])
        edit(shop.prompts, ("refund-promise-1t-en1", "en"))
        files = snapshot_of(shop.config.parent)
        selection = dg.AssetSelection.groups("building")
        dg.materialize(definitions.assets, selection=selection, instance=instance, resources=definitions.resources)
        assert (snapshot_of(shop.config.parent), len(sent(shop))) == (files, 9)
        checks = latest_checks(instance)
    assert {name for name, check in checks.items() if not check.passed} == {"language", "label", "rubrics"}
    assert "diagnosis-1t-en1" in checks["language"].description
