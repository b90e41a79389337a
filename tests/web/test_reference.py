from dsai.web.reference import generated


def test_the_generated_types_and_tables_are_current():
    stale = [path.name for path, text in generated().items() if path.read_text("utf-8") != text]
    assert not stale, "run: python -m dsai.web.reference"
