import inspect
import shutil
from pathlib import Path

import dagster as dg
import pytest
from dagster._core.definitions.data_version import CachingStaleStatusResolver, StaleStatus
from dagster._core.instance.ref import InstanceRef
from dagster._core.loader import LoadingContextForTest
from dagster._core.storage.event_log import SqliteEventLogStorage

from babelwatch.assets.catalog import all_tables
from babelwatch.confusion import replies as scoring
from babelwatch.pipelines.definitions import definitions
from babelwatch.pipelines.event_log import KeptOpenEventLog
from babelwatch.pipelines.instance import INSTANCE_SETTINGS, open_instance
from babelwatch.pipelines.partitions import CELLS, key_of, part_of
from babelwatch.store.home import Home
from tests.pipeline.replies import reply, steady_rows, two_models
from tests.support import babelwatch, read_table, write_csv

CHECKOUT = Path(__file__).resolve().parents[2]
GRAPH = definitions.resolve_asset_graph()


def materialize(home, names, cell, **options):
    """What the UI's button does."""
    with open_instance(Home.locate(home)) as instance:
        return dg.materialize(
            list(definitions.assets),
            selection=names,
            partition_key=key_of(cell),
            instance=instance,
            resources=definitions.resources,
            **options,
        )


def freshness(home, name, cell=None):
    with open_instance(Home.locate(home)) as instance, dg.partition_loading_context(dynamic_partitions_store=instance):
        resolver = CachingStaleStatusResolver(instance, GRAPH, LoadingContextForTest(instance))
        return resolver.get_status(dg.AssetKey(name), cell and key_of(cell))


def test_the_graph_has_the_real_dependencies_and_a_check_per_table():
    dg.Definitions.validate_loadable(definitions)
    parents = {
        node.key.to_user_string(): {key.to_user_string() for key in node.parent_keys} for node in GRAPH.asset_nodes
    }
    assert parents["responses"] == {"prompts", "sources"}
    assert parents["line_lce"] == parents["word_lce"] == {"responses", "confusion_inputs"}
    assert parents["confusion"] == {"responses", "line_lce", "word_lce"}
    assert "confusion" in parents["confusion_cells"]
    for name in ("responses", "line_lce", "word_lce"):
        assert GRAPH.get(dg.AssetKey(name)).partitions_def == CELLS
    assert {dg.AssetCheckKey(dg.AssetKey(name), "schema") for name in all_tables()} <= set(GRAPH.asset_check_keys)


def test_dagster_dev_in_the_checkout_sees_the_commands_cells(finished_home, tmp_path, monkeypatch):
    assert (CHECKOUT / "dagster.yaml").read_text().endswith(INSTANCE_SETTINGS)
    monkeypatch.setenv("BABELWATCH_HOME", str(finished_home))
    with dg.DagsterInstance.from_ref(InstanceRef.from_dir(str(tmp_path), config_dir=str(CHECKOUT))) as instance:
        assert not instance.telemetry_enabled
        assert isinstance(instance.event_log_storage, KeptOpenEventLog)
        records = instance.fetch_materializations(dg.AssetKey("line_lce"), limit=10).records
    shown = {part_of(record.partition_key): record.asset_materialization.metadata for record in records}
    assert shown.keys() == {("steady", "fr"), ("steady", "de"), ("drifting", "fr")}
    assert (shown["drifting", "fr"]["rows"].value, shown["drifting", "fr"]["lpr"].value) == (4, 0.3333)


def test_the_private_method_that_the_event_log_overrides_is_unchanged():
    assert list(inspect.signature(SqliteEventLogStorage._connect).parameters) == ["self", "shard"]
    assert "self._connect(" in inspect.getsource(SqliteEventLogStorage.index_connection)


def test_materializing_one_cell_updates_summaries_and_staleness(home, tmp_path):
    babelwatch("run", *two_models(tmp_path))
    cell = ("steady", "fr")
    assert freshness(home, "line_lce", cell) == freshness(home, "confusion_cells") == StaleStatus.FRESH

    write_csv(tmp_path / "steady.csv", [*steady_rows(), reply(9, "fr", "en")])
    materialize(home, ["responses"], cell)
    assert freshness(home, "line_lce", cell) == StaleStatus.STALE
    assert freshness(home, "line_lce", ("steady", "de")) == StaleStatus.FRESH

    materialize(home, ["line_lce", "word_lce"], cell)
    assert freshness(home, "line_lce", cell) == freshness(home, "confusion_cells") == StaleStatus.FRESH
    assert read_table(home, "confusion_cells").set_index(["model", "language"]).loc[cell, "lpr"] == 0.75
    assert "No cell needed" in babelwatch("run").output


def test_a_cell_with_no_replies_still_gets_its_event(finished_home, home):
    shutil.copytree(finished_home, home)
    events = materialize(home, ["responses"], ("drifting", "de")).asset_materializations_for_node("tables")
    (event,) = [event for event in events if event.partition]
    assert (event.partition, event.metadata["rows"].value) == ("de|drifting", 0)


def test_rows_that_break_the_schema_fail_the_check_and_are_not_stored(finished_home, home, monkeypatch):
    shutil.copytree(finished_home, home)
    shutil.rmtree(home / "tables" / "default" / "word_lce")
    measure = scoring.measure_replies
    monkeypatch.setattr(scoring, "measure_replies", lambda *given: measure(*given).assign(off_target_share=2.0))
    result = materialize(home, ["word_lce"], ("steady", "fr"), raise_on_error=False)
    (failed,) = [check for check in result.get_asset_check_evaluations() if not check.passed]
    assert not result.success
    assert failed.asset_key == dg.AssetKey("word_lce")
    assert "off_target_share" in failed.description
    assert read_table(home, "word_lce").empty


@pytest.mark.parametrize("model", ["a|b", "v1....v2", "50%7C [x], y", "tab\there"])
def test_partition_keys_hold_any_model_name(model):
    key = key_of((model, "pt-BR"))
    assert key.count("|") == 1
    assert "..." not in key
    assert part_of(key) == (model, "pt-BR")
