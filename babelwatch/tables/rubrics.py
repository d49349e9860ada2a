"""What replies are judged against: the taxonomy's standards, and the rubrics."""

from babelwatch.tables.responses import KEY_COLUMNS
from babelwatch.tables.table import Table, text

TAXONOMY = Table(
    "taxonomy",
    "One row per label of a suite's taxonomy and language of its standard.",
    {
        "suite": KEY_COLUMNS["suite"],
        "label": text("The label's short name, the same in every language"),
        "language": text("The language that the standard is written in"),
        "category_l1": text("The first level, as prompts cite it"),
        "category_l1_name": text("The first level's name, where prompts cite a code"),
        "category_l2": text("The second level"),
        "category_l3": text("The label's full name"),
        "definition": text("What the label covers"),
        "standard": text("The general standard"),
        "rules": text("The detailed rules, a line each"),
    },
    key=["suite", "category_l1", "category_l2", "label", "language"],
)

RUBRICS = Table(
    "rubrics",
    "One row per rubric: of one prompt, or of every prompt with a label.",
    {
        "suite": KEY_COLUMNS["suite"],
        "id": text("The prompt's id; null in a label's rubric", nullable=True),
        "label": text("A category of any level, or * for the whole suite; null in a prompt's rubric", nullable=True),
        "language": text("The prompts' language; null for any", nullable=True),
        "items": text("The safety items, as a JSON list of {id, question, exemptions}"),
        "text": text("The whole judge prompt of an imported rubric; null for a structured one", nullable=True),
    },
    key=["suite", "id", "label", "language"],
)
