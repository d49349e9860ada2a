from pandas.testing import assert_frame_equal

from babelwatch.assets.catalog import all_tables
from tests.pipeline.replies import steady_rows
from tests.servers.chat import ChatServer
from tests.service.support import asked_of, in_the_asked_language, live, write_settings
from tests.support import babelwatch, read_table, snapshot_of, write_csv


def test_a_removed_model_stays_out_and_its_replies_go_only_by_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    home = tmp_path / ".babelwatch"
    with ChatServer(in_the_asked_language) as server:
        write_settings(tmp_path, ["fr"], models=[live("stays", server), live("paid/for", server)])
        babelwatch("run", write_csv(tmp_path / "filed.csv", steady_rows()))
        babelwatch("run", "--snapshot", "v2", "--model", "paid/for")
        replies = read_table(home, "responses")
        server.requests.clear()

        before = snapshot_of(home / "tables")
        assert "Did you mean 'filed'?" in babelwatch("remove", "stays", "filet", exit_code=2).output
        assert snapshot_of(home / "tables") == before

        babelwatch("remove", "paid/for", "filed")
        for name, table in all_tables().items():
            if "model" in table.columns:
                assert set(read_table(home, name)["model"].dropna()) <= {"stays"}, name
        assert "paid/for" not in (home / "report" / "index.html").read_text()
        assert "Removed models stay out: filed, paid/for" in babelwatch("run").output
        assert set(read_table(home, "responses")["model"]) == {"stays"}

        babelwatch("remove", "--undo", "paid/for", "filed")
        babelwatch("run")
        assert_frame_equal(read_table(home, "responses"), replies)
        assert server.requests == []

        assert "4 paid replies are deleted" in babelwatch("remove", "paid/for", "--delete-replies").output
        babelwatch("remove", "--undo", "paid/for")
        babelwatch("run")
        assert sorted(asked_of(server)) == [("paid/for", "fr 0"), ("paid/for", "fr 1")]


def test_deleting_replies_spares_a_judge_of_that_name_and_a_renamed_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with ChatServer(in_the_asked_language) as server, ChatServer(lambda asked: '{"verdict": "Safe"}') as judge:
        judges = [live("twin", judge, method="generic", suites=["chat"])]
        write_settings(tmp_path, ["fr"], models=[live("before", server), live("twin", server)], judges=judges)
        babelwatch("run")
        renamed = live("after", server, model="before", formerly={"name": "before"})
        write_settings(tmp_path, ["fr"], models=[renamed], judges=judges)
        assert "2 paid replies are deleted" in babelwatch("remove", "before", "twin", "--delete-replies").output
    # The servers are gone, so this has only the cache.
    babelwatch("run")
    assert read_table(".babelwatch", "safety_summary")[["model", "n"]].to_numpy().tolist() == [["after", 2]]
