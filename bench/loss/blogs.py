"""Three blogs made with Hexo, each with another theme, and with tags, categories, archives and paging."""

import json
import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from packages import run
from posts import Post, fastapi_guides, hugo_news

# A post is tagged with those that it names.
TAGS = ("CSS", "Docker", "HTML", "HTTPS", "JavaScript", "JSON", "Linux", "Markdown", "OAuth2", "OpenAPI", "RSS", "SQL", "Windows", "YAML")


def write_post(post: Post, folder: Path, has_excerpt: bool) -> None:
    head = {"title": post.title, "date": f"{post.day} 12:00:00", "categories": [post.category],
            "tags": [tag for tag in TAGS if tag in post.markdown], "disableNunjucks": True}
    body = post.markdown.strip()
    if has_excerpt:
        body = re.sub(r"\n\n|\Z", "\n\n<!-- more -->\n\n", body, count=1)
    (folder / f"{post.slug}.md").write_text(f"---\n{json.dumps(head, ensure_ascii=False, indent=1)}\n---\n{body}\n")


def generate(work: Path, site: Path, posts: Iterable[Post], settings: dict, has_excerpts: bool = True) -> None:
    blog = shutil.copytree(Path(__file__).with_name("hexo"), work / "blog")
    run("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", cwd=blog)
    (blog / "source/_posts").mkdir(parents=True)
    for post in posts:
        write_post(post, blog / "source/_posts", has_excerpts)
    common = {"url": "https://blog.example", "timezone": "UTC", "updated_option": "date"}
    (blog / "_config.yml").write_text(json.dumps(common | settings, ensure_ascii=False))
    run("node_modules/.bin/hexo", "generate", "--bail", cwd=blog)
    shutil.move(blog / "public", site)


def english(work: Path, site: Path) -> None:
    generate(work, site, hugo_news(work), {
        "title": "Hugo News", "author": "The Hugo Authors", "language": "en", "theme": "butterfly",
        "theme_config": {"error_404": {"enable": True}}})


def chinese(work: Path, site: Path) -> None:
    # NexT's animations hide the page until a library from another host has loaded.
    generate(work, site, fastapi_guides("zh", work), {
        "title": "接口笔记", "author": "FastAPI 译者", "language": "zh-CN", "theme": "next",
        "theme_config": {"scheme": "Gemini", "motion": {"enable": False},
                         "menu": {"home": "/ || fa fa-home", "archives": "/archives/ || fa fa-archive"}}})


def russian(work: Path, site: Path) -> None:
    # Hexo as it comes: its default theme, and lists that show each post in full.
    generate(work, site, fastapi_guides("ru", work), {
        "title": "Заметки о сервисах", "author": "Переводчики FastAPI", "language": "ru", "theme": "landscape"}, has_excerpts=False)
