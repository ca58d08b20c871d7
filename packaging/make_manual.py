#!/usr/bin/python3
"""Writes the README and docs/ as HTML into a folder, for a system that has no reader of Markdown."""

import html
import re
import shutil
import sys
from pathlib import Path

import markdown

ROOT = Path(__file__).resolve().parent.parent
PAGE = """<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark">
<title>{title}</title>
<style>
body {{ font: 16px/1.5 system-ui, sans-serif; max-width: 56em; margin: 2em auto; padding: 0 1em }}
img {{ max-width: 100% }}
pre {{ padding: 1em; overflow-x: auto; background: #8882 }}
table {{ border-collapse: collapse }}
td, th {{ border: 1px solid #8886; padding: 0.3em 0.7em; text-align: left }}
</style>
{body}
"""


def anchor_of(heading: str, separator: str) -> str:
    """As GitHub makes it, which is what the pages link to."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", separator)


def write_page(page: Path, pages: list[Path], folder: Path) -> None:
    def relink(link: re.Match[str]) -> str:
        name, mark, anchor = link[1].partition("#")
        target = (page.parent / name).resolve()
        if target in pages:
            return f'<a href="{name.removesuffix(".md")}.html{mark}{anchor}">{link[2]}</a>'
        # A link into the sources has nowhere to go.
        is_there = not name or "://" in name or (folder / target.relative_to(ROOT)).exists()
        return link[0] if is_there else link[2]

    text = page.read_text(encoding="utf-8")
    body = markdown.markdown(
        text, extensions=["tables", "fenced_code", "toc"], extension_configs={"toc": {"slugify": anchor_of}}
    )
    body = re.sub(r'<a href="([^"]*)">(.*?)</a>', relink, body, flags=re.DOTALL)
    title = html.escape(text.partition("\n")[0].lstrip("# "))
    (folder / page.relative_to(ROOT)).with_suffix(".html").write_text(PAGE.format(title=title, body=body), "utf-8")


def main() -> None:
    folder = Path(sys.argv[1])
    shutil.copytree(ROOT / "docs", folder / "docs", ignore=shutil.ignore_patterns("*.md"), dirs_exist_ok=True)
    pages = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
    for page in pages:
        write_page(page, pages, folder)


if __name__ == "__main__":
    main()
