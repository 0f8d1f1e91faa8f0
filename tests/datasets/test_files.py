"""Paths, folders and attachments."""

import os
from pathlib import Path

import pytest

from simmock.mockserver.datasets import dataset_files, load_datasets, parse_dataset, parse_text
from simmock.mockserver.errors import InputError

WITH_ATTACHMENT = "name: d\nscenarios: [{goal: g, attachments: '%s'}]"


def empty(name, extra=""):
    return f"name: {name}\nscenarios: []\n{extra}"


def test_a_folder_means_its_dataset_files_each_once(write, cli):
    wanted = [write("s/A.YML", empty("a")), write("s/b.csv", "goal\ng")]
    for name in [".a.yaml", "~$b.csv", "#a.yaml", "a.yaml~", "notes.md", "deeper.yaml/c.yaml"]:
        write(f"s/{name}", "not a dataset")
    write("s/format.json", cli("schema").output)
    assert dataset_files(["s", "s/../s/b.csv"]) == list(map(Path, wanted))
    assert [(d.name, d.source) for d in load_datasets(["s"])] == [
        ("a", Path("s/A.YML")),
        ("b", Path("s/b.csv")),
    ]


def test_the_problems_of_all_paths_come_together(write):
    write("none/notes.txt", "")
    os.truncate(write("huge.json", ""), 50_000_001)
    paths = ["missing", "none", "none/notes.txt", "huge.json", write("a.yaml", empty("a", "x: 1"))]
    with pytest.raises(InputError) as refusal:
        load_datasets(paths)
    expected = ["no such file", "holds no dataset", "not a dataset file", "50 MB", "unknown key"]
    for path, cause, line in zip(paths, expected, str(refusal.value).split("\n"), strict=True):
        assert line.startswith(f"{Path(path)}:")
        assert cause in line
    with pytest.raises(InputError, match="no such file"):
        dataset_files(["missing"])


@pytest.mark.parametrize(
    ("second", "line"), [(empty("a"), 1), (empty("b", "id: X1"), 3), (empty("x1"), 1)]
)
def test_two_datasets_may_share_no_name_or_id(write, second, line):
    paths = [write("one.yaml", empty("a", "id: x1")), write("two.yaml", second)]
    with pytest.raises(InputError, match=rf"^two\.yaml:{line}: .* the dataset in one\.yaml$"):
        load_datasets(paths)


def test_an_attachment_is_found_from_any_working_folder(load, write, monkeypatch):
    receipt = Path(write("s/files/receipt.png", "png")).resolve()
    dataset = load(WITH_ATTACHMENT % "files/receipt.png", "s/d.yaml")
    [attachment] = dataset.scenarios[0].attachments
    monkeypatch.chdir("s/files")
    assert dataset.attachment_path(attachment) == receipt
    receipt.unlink()
    receipt.symlink_to(receipt.parents[2] / write("outside.txt", "private"))
    assert dataset.attachment_path(attachment) is None


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("../outside.txt", "outside the dataset's folder"),
        ("link", "outside the dataset's folder"),
        ("loop", "no such file"),
        ("absent.png", "no such file"),
        (".", "no such file"),
        pytest.param("x" * 5000, "no such file", id="overlong"),
        ("huge.png", "25 MB"),
    ],
)
def test_attachments_that_may_not_be_served(problems, write, file, expected):
    os.truncate(write("s/huge.png", ""), 25_000_001)
    Path("s/link").symlink_to(Path(write("outside.txt", "private")).resolve())
    Path("s/loop").symlink_to("loop")
    [problem] = problems(WITH_ATTACHMENT % file, "s/d.yaml")
    assert expected in problem


def test_data_from_no_file_can_name_no_file(write):
    write("receipt.png", "png")
    with pytest.raises(InputError, match="only a dataset that is read from a file"):
        parse_text(WITH_ATTACHMENT % "receipt.png", "yaml", "d.yaml")
    with pytest.raises(InputError, match="only a dataset that is read from a file"):
        parse_dataset({"name": "d", "scenarios": [{"goal": "g", "attachments": "receipt.png"}]})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_text_as_spreadsheets_and_powershell_save_it(write, cli, encoding):
    write("s/a.tsv", 'goal\tscript.1\r\nCafé\t"a\r\nb"\r\n'.encode(encoding))
    write("s/format.json", cli("schema").output.encode(encoding))
    [dataset] = load_datasets(["s"])
    assert [(each.goal, each.script[0].say) for each in dataset.scenarios] == [("Café", "a\nb")]
