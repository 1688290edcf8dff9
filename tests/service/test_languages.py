import re
import shutil

import pytest

from pragpref import InputError
from pragpref.service.app import PAGE_FILES
from pragpref.service.study.languages import Languages
from tests.service.conftest import FLATS

SHIPPED = PAGE_FILES / "languages"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "words").mkdir()
    return tmp_path / "words"


@pytest.mark.parametrize("tag", ["de", "es", "fr", "zh"])
def test_each_shipped_language_is_whole_and_says_who_wrote_it(folder, tag):
    shutil.copy(SHIPPED / f"{tag}.yaml", folder / "it.yaml")  # which has no file to build on
    assert Languages.read(folder).get("it").texts == Languages().get(tag).texts
    assert "Model-written" in (SHIPPED / f"{tag}.yaml").read_text("utf-8")


def test_the_page_uses_no_text_that_the_files_lack():
    source = "".join(path.read_text("utf-8") for path in PAGE_FILES.glob("*.*"))
    used = set(re.findall(r'(?:say\(|data-text=)"(\w+)"', source))
    assert len(used) > 20
    assert used <= Languages().get().texts.keys()


def test_a_researchers_language_is_remembered(start, folder):
    arabic = (SHIPPED / "en.yaml").read_text().replace("terms: {}", "terms: {Balcony: شرفة}")
    (folder / "ar.yaml").write_text(arabic.replace('"no"', "no"), "utf-16")
    link = start(FLATS, languages=folder).invite(language="ar")
    client = start(FLATS)
    words = client.get("/study/language", headers=link).json()
    assert (words["tag"], words["direction"], words["texts"]["value_false"]) == ("ar", "rtl", "no")
    assert client.question(link)["facts"][1]["label"] == "شرفة"
    assert "add its file with --languages" in client.post("/v1/links", json={"language": "it"}).text


def test_a_link_that_is_unknown_is_explained_in_the_browsers_language(client):
    headers = {"Accept-Language": "xx, fr-CA;q=0.9, en;q=0.8"}
    assert client.get("/study/language", headers=headers).json()["tag"] == "fr"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("it.yaml", b"continue: Avanti", "these texts are missing: prompt, step"),
        ("de.yaml", b"rent: Miete", "the schema's words go under `terms`"),
        ("de.yaml", b"step: Frage {nummer}", "`step` needs the same"),
        ("de.yaml", b"step: {number} von {count}", "line 1"),
        ("de.yaml", b"terms: [Miete]", "dictionary"),
        ("de.yaml", b"", "expected a line such as"),
        ("de.yaml", "finish: Abschließen".encode("cp1252"), "save it as UTF-8"),
        ("german.yaml", b"continue: Weiter", "name it for a language"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(folder, name, content, cause):
    (folder / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        Languages.read(folder)
