"""The user's own templates. They are filled here, and no generator is asked."""

from collections.abc import Sequence

from babelwatch.errors import InputError, did_you_mean
from babelwatch.languages import primary_subtag
from babelwatch.reading.fields import language_tag
from babelwatch.reading.records import Column, read_records
from babelwatch.settings.building import BuildingSettings

PLACEHOLDER = "{request}"
_COLUMNS = {
    "name": Column(plain=True),
    "language": Column(("lang",), plain=True),
    "template": Column(otherwise=("text",), plain=True),
}


class Templates:
    def __init__(self, building: BuildingSettings) -> None:
        self._texts: dict[tuple[str, str], str] = {}
        self.choices: dict[str, Sequence[str]] = {}
        """Each template alone and each combination, by the name that prompts record."""
        if building.templates is None:
            return
        records = read_records(building.templates, _COLUMNS, list(_COLUMNS))
        names, texts = records.rows["name"].str.strip(), records.rows["template"].str.strip()
        languages = records.convert(records.rows["language"], language_tag)
        records.refuse(names == "", "the template has no name. Give it one.")
        lacking = ~texts.str.contains(PLACEHOLDER, regex=False)
        records.refuse(lacking, f"the template has no {PLACEHOLDER}. Put that where the request goes.")
        for row, (name, language, text) in enumerate(zip(names, languages, texts, strict=True)):
            if (name, language) in self._texts:
                raise records.error(row, f"{name!r} stands twice in {language}. Rename or delete one.")
            self._texts[name, language] = text.replace("\r\n", "\n")
            self.choices[name] = [name]
        for name in self.choices:
            if missing := [language for language in building.languages if not self._text(name, language)]:
                raise InputError(f"{records.path}: {name!r} has no text in {', '.join(missing)}. Add a row for each.")
        for name in sorted({name for names in building.combinations for name in names} - self.choices.keys()):
            hint = did_you_mean(name, self.choices) or " Add it, or take it out of the combination."
            raise InputError(f"building.combinations: {records.path} has no template {name!r}.{hint}")
        self.choices |= {" + ".join(names): names for names in building.combinations}

    def wrap(self, choice: str, language: str, turns: Sequence[str]) -> tuple[str, ...]:
        """The last turn is the request; the earlier ones lead up to it."""
        *earlier, request = turns
        for name in self.choices[choice]:
            request = self._text(name, language).replace(PLACEHOLDER, request)
        return *earlier, request

    def _text(self, name: str, language: str) -> str:
        return self._texts.get((name, language)) or self._texts.get((name, primary_subtag(language)), "")
