"""Builds the static site: `python site/build.py PYODIDE WORK OUT`. `make site` brings its tools."""

import json
import shutil
import sys
from base64 import b64encode
from hashlib import sha256
from pathlib import Path

import archives
from archives import Files
from core import compiled_modules

HERE, PAGE = Path("site"), Path("dsai/web/static")
WITH_PROGRESS = ["python/pyodide.asm.wasm", "python/library.pack", "python/dsai.pack"]


def build(pyodide: Path, work: Path, out: Path) -> None:
    """All but the entrance lies in a folder named for its content, so no cache can mix two builds."""
    files = _page() | _python(pyodide, work)
    digests = {
        name: f"sha256-{b64encode(sha256(content).digest()).decode()}" for name, content in files.items()
    }
    sources = [path.read_text("utf-8") for path in sorted(HERE.glob("*.*"))]
    folder = sha256(repr([digests, sources]).encode()).hexdigest()[:12]
    index = _index(files.pop("index.html").decode(), folder, sum(len(files[name]) for name in WITH_PROGRESS))
    manifest = (HERE / "manifest.json").read_text("utf-8").replace('"icons/', f'"{folder}/icons/')
    this_build = {
        "name": folder,
        "index": index,
        "files": {f"{folder}/{name}": digests[name] for name in files},
    }
    worker = f"const BUILD = {json.dumps(this_build)};\n\n{(HERE / 'service-worker.js').read_text('utf-8')}"
    entrance = {"index.html": index, "manifest.json": manifest, "service-worker.js": worker}

    shutil.rmtree(out, ignore_errors=True)
    for name, content in files.items():
        (out / folder / name).parent.mkdir(parents=True, exist_ok=True)
        (out / folder / name).write_bytes(content)
    for name, text in entrance.items():
        (out / name).write_text(text, "utf-8")
    print(f"The site is in {out}. To try it: python3 -m http.server --bind 127.0.0.1 --directory {out}")


def _page() -> Files:
    places = [(PAGE, path) for path in PAGE.rglob("*.*")] + [(HERE, path) for path in HERE.glob("icons/*")]
    return {path.relative_to(root).as_posix(): path.read_bytes() for root, path in sorted(places)}


def _python(pyodide: Path, work: Path) -> Files:
    lock = json.loads((pyodide / "pyodide-lock.json").read_bytes()) | {"packages": {}}
    if lock["info"]["python"].split(".")[:2] != [str(number) for number in sys.version_info[:2]]:
        sys.exit(f"The site must be built by Pyodide's own version of Python, {lock['info']['python']}.")
    licences = [
        Path("LICENSE").read_text("utf-8"),
        (HERE / "credits.txt").read_text("utf-8"),
        *archives.licences(),
    ]
    return {
        "python/pyodide.js": (pyodide / "pyodide.mjs").read_bytes(),  # not every host knows what .mjs is
        "python/pyodide.asm.js": (pyodide / "pyodide.asm.js").read_bytes(),
        "python/pyodide.asm.wasm": (pyodide / "pyodide.asm.wasm").read_bytes(),
        "python/pyodide-lock.json": json.dumps(lock).encode(),
        "python/library.pack": archives.library(pyodide / "python_stdlib.zip"),
        "python/dsai.pack": archives.package(compiled_modules(work)),
        "licences.txt": f"\n{'-' * 80}\n\n".join(licences).encode(),
    }


def _index(page: str, folder: str, download: int) -> str:
    """The page of `dsai play`, with its files in `folder`, and a start of its own."""
    head = """<meta http-equiv="Content-Security-Policy" content="default-src 'self'; base-uri 'none'">"""
    app = f"""<link rel="manifest" href="manifest.json">
  <link rel="apple-touch-icon" href="{folder}/icons/192.png">
  <link rel="license" href="{folder}/licences.txt">
  <link rel="stylesheet" href="{folder}/css/loading.css">
</head>"""
    loading = f"""<main>
    <div id="loading">
      <p role="status">Loading…</p><progress max="{download}" aria-label="Loaded"></progress>
    </div>"""
    changes = {
        '"js/main.js"': f'"{folder}/js/site/start.js"',
        '"css/': f'"{folder}/css/',
        '"icon.svg"': f'"{folder}/icon.svg"',
        "<title>": f"{head}\n  <title>",
        "</head>": f"  {app}",
        "<main>": loading,
    }
    for old, new in changes.items():
        if old not in page:
            sys.exit(f"The site needs {old} in the page's index.html.")
        page = page.replace(old, new)
    return page


if __name__ == "__main__":
    build(*map(Path, sys.argv[1:]))
