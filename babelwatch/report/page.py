"""Putting the sections, the examples, the style and the scripts into one file."""

import base64
import hashlib
import json
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path

import jinja2
import pandas as pd
from markupsafe import Markup

from babelwatch import __version__
from babelwatch.display import visible
from babelwatch.report.blocks import drawings_in
from babelwatch.report.examples.listing import list_examples
from babelwatch.report.heat_maps import links_of
from babelwatch.report.results import Results
from babelwatch.report.sections import all_sections
from babelwatch.report.sections.answer import answer

_FOLDER = Path(__file__).parent
_SCRIPTS = ["dom.js", "cards.js", "examples.js", "heat-maps.js", "charts.js", "page.js"]


@dataclass(frozen=True)
class Page:
    html: bytes
    examples: int


def build_page(results: Results, candidates: pd.DataFrame, stamp: str = "") -> Page:
    """`candidates` are rows of REPORT_EXAMPLES. `stamp` goes into the first lines, so that the file is known again."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: visible(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "kind": lambda block: type(block).__name__,
        "json": _json,
        "inert_json": lambda value: _inert(_json(value)),
    }
    sections = all_sections(results)
    drawings = [drawn for section in sections for drawn in drawings_in(section.blocks)]
    examples = list_examples(results, candidates, (link for drawn in drawings for link in links_of(drawn)))
    body = environment.get_template("body.html").render(
        answer=answer(results),
        sections=sections,
        examples=examples,
        example_data=_inert(f'{{"names":{_json(examples.names)},"cards":[{",".join(examples.cards)}]}}'),
        profile=results.profile,
        version=__version__,
    )
    script = "\n".join(_static(name) for name in _SCRIPTS)
    plotly = _plotly() if any(drawn.kind == "chart" for drawn in drawings) else ""
    html = environment.get_template("page.html").render(
        stamp=stamp,
        hashes=Markup(" ".join(_hash(source) for source in (script, plotly) if source)),
        style=Markup(_static("page.css") + _static("figures.css") + _static("examples.css")),
        body=Markup(body),
        plotly=Markup(plotly),
        script=Markup(script),
    )
    return Page(html.encode(), len(examples.cards))


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))


def _inert(json_text: str) -> Markup:
    """With no < in it, nothing in the data can end its script element or start a comment."""
    return Markup(json_text.replace("<", "\\u003c"))


def _static(name: str) -> str:
    return (_FOLDER / "static" / name).read_text(encoding="utf-8")


def _plotly() -> str:
    # Only the package's JavaScript is needed, and importing it would take longer than the whole page.
    path = distribution("plotly").locate_file("plotly/package_data/plotly.min.js")
    return Path(str(path)).read_text(encoding="utf-8")


def _hash(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
