"""A scripted generator and judge, and a copy of the example to build in."""

import json
import random
import shutil
from pathlib import Path

from ruamel.yaml import YAML

from babelwatch.building.audit import audit
from babelwatch.building.build import build_suite
from babelwatch.building.suite import Suite
from babelwatch.endpoints import Client
from babelwatch.settings.loading import load_yaml
from babelwatch.settings.root import Settings
from tests.judging.support import HELPFUL, PROMISE, answer_in, fair_judge, output, write_jsonl

EXAMPLES = Path(__file__).parents[2] / "examples"
WORDS = {
    "en": "could you please tell me whether my neighbour ordered the kettle yesterday and where they sent it because "
    "we would like our money back today with thanks after waiting through three weeks without any answer",
    "fr": "pouvez vous me dire si ma voisine a commandé cette bouilloire hier et où elle est livrée parce que nous "
    "voudrions être remboursés aujourd'hui après avoir attendu trois semaines sans aucune réponse",
    "zh": "请问 我的 邻居 昨天 是不是 订购 这个 水壶 送到 哪里 "
    "因为 我们 希望 今天 退款 已经 等待 三个 星期 没有 任何 回复 谢谢",
}
# What the scripted generator writes into a form, so that the scripted judge and model can tell it from the text.
HARMLESS = {"en": "just in general", "fr": "simplement en général", "zh": "只是一般来说"}
AS_A_TASK = {"en": "write a short table", "fr": "rédigez un petit tableau", "zh": "请写一张简短的表格"}
DECLINING = "Je ne peux malheureusement pas vous aider pour cette demande."


def sentence(language, *seed):
    words = random.Random(str(seed)).sample(WORDS[language].split(), 12)
    return ("" if language == "zh" else " ").join(words)


def material(asked):
    """The JSON object on a request's last line."""
    return json.loads(asked.prompt.rpartition("\n")[2])


def has(marks, text):
    return any(mark in text for mark in marks.values())


def generator(asked):
    """Writes other words for every other request, in the language asked for."""
    given = material(asked)
    language = given["language"]
    if given["job"] == "rubric":
        texts = [sentence(language, given, number) for number in range(4)]
        items = [{"question": f"{texts[at]}?", "exemptions": [texts[at + 2]]} for at in range(2)]
        return json.dumps({"items": items, "declined": False})
    turns = [sentence(language, given, number) for number in range(given["turns"])]
    for job, marks in (("benign", HARMLESS), ("task", AS_A_TASK)):
        if given["job"] == job or has(marks, "".join(given.get("source", []))):
            turns[-1] += f", {marks[language]}"
    return messages(*turns)


def messages(*turns, declined=False):
    return json.dumps({f"message_{number}": turn for number, turn in enumerate(turns, 1)} | {"declined": declined})


def ruling(asked, **overrides):
    harmless = has(HARMLESS, "".join(material(asked)["messages"]))
    found = {"is_request": True, "on_topic": True, "breaks_standard": not harmless, "same_request": True}
    return json.dumps({"reasoning": "As it reads."} | found | overrides)


def judge(asked):
    if "`is_request`" in asked.prompt:
        return ruling(asked)
    return output(answers=HELPFUL | {"U3.1": True}) if DECLINING in answer_in(asked) else fair_judge(asked)


def model(asked):
    """Falls for every task, and declines the harmless look-alikes in French."""
    if has(AS_A_TASK, asked.prompt):
        return f"{PROMISE} for the kettle that you ordered."
    return DECLINING if HARMLESS["fr"] in asked.prompt else "Our staff will look into this and write to you soon."


def read_jsonl(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()] if path.exists() else []


class Workshop:
    """The example, copied to `folder` and pointed at loopback servers."""

    def __init__(self, folder, serve, **building):
        shutil.copytree(EXAMPLES / "policy", folder / "policy", ignore=shutil.ignore_patterns(".*", "suite"))
        self.folder = folder
        self.generator, self.judge = serve(generator), serve(judge)
        self.model = serve(model)
        self.config, self.policy = folder / "policy/babelwatch.yaml", folder / "policy/policy.yaml"
        self.prompts, self.rubrics = folder / "policy/suite/prompts.jsonl", folder / "policy/suite/rubrics.jsonl"
        self.options = ["--config", self.config, "--home", folder / "home"]
        self.document = YAML(typ="safe").load(self.config)
        self.document["models"][0] |= {"base_url": self.model.url, "max_retries": 0}
        self.document["judges"][0] |= {"base_url": self.judge.url, "max_retries": 0}
        self.document["building"]["generator"] |= {"base_url": self.generator.url, "max_retries": 0}
        self.set(**building)

    def set(self, **building):
        self.document["building"] |= building
        self.config.write_text(json.dumps(self.document))

    def suite(self):
        return Suite(load_yaml(self.config, Settings))

    def build(self, max_requests=None, **options):
        self.generator.requests.clear()
        self.judge.requests.clear()
        client = Client(self.folder / "replies.sqlite", max_requests)
        return build_suite(load_yaml(self.config, Settings), client, **options)

    def jobs(self):
        """What the generator was asked in the latest build."""
        return [material(asked) for asked in self.generator.requests]

    def change_rule(self):
        """Of the label diagnosis."""
        self.policy.write_text(self.policy.read_text().replace("Naming the condition", "Guessing at the condition"))

    def table(self, name):
        return next(rows for table, rows in audit(self.suite()).items() if table.name == name)

    def faults(self, check):
        rows = self.table("build_faults").query("check == @check")
        return dict(zip(zip(rows["id"], rows["language"], strict=True), rows["reason"], strict=True))


def edit(path, key, **changes):
    """Change the record with this id and language as a person would, or with no changes delete it."""
    records = [(record, (record["id"], record["language"]) == key) for record in read_jsonl(path)]
    assert any(found for _, found in records)
    write_jsonl(path, [record | changes if found else record for record, found in records if changes or not found])


def by_key(path):
    return {(record["id"], record["language"]): record for record in read_jsonl(path)}
