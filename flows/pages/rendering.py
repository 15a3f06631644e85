"""The pages' templates, which take their look and their wording from the report."""

from functools import cache
from typing import Any
from urllib.parse import urlencode

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from c45core.report.words import Words
from c45core.wording import Language


def render(page: str, language: Language, **context: Any) -> str:
    return _templates(language).get_template(f"{page}.html").render(**context)


def render_locked() -> str:
    """In both languages, since not even the workspace's settings are read before the login."""
    return render("locked", "en", languages=[Words("en"), Words("zh")])


def link(path: str, **query: object) -> str:
    return f"/{path}?{urlencode({key: value for key, value in query.items() if value is not None})}"


@cache
def _templates(language: Language) -> Environment:
    templates = Environment(
        loader=ChoiceLoader([PackageLoader("flows.pages"), PackageLoader("c45core.report")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    words = Words(language)
    templates.globals.update(t=words, link=link)
    templates.filters.update(words.filters())
    return templates
