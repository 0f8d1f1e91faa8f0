"""The dashboard's edits end up in files, and harm nothing else there."""

import json
import os
import sys

import pytest

from simmock.mockserver import files
from simmock.mockserver.dashboard import storing
from simmock.mockserver.datasets import load_datasets
from simmock.mockserver.state.catalog import Listing
from tests.support import scripted
from tests.support.cli import eventually, serving, simmock, write

SHOP = """\
# Ours
name: plain
x-usual: &usual {zip: 01234, country: NO}
scenarios:
  - name: one
    goal: Pay.  # soon
    user_data: *usual

  # The second
  - name: two
    goal: Ask in Tromsø.
    user_data: *usual
"""
NEW = "/__mock__/ui/datasets/new"


def names(folder):
    return [dataset.name for dataset in load_datasets([folder])]


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_an_edit_leaves_every_other_byte(serve_file, visit, encoding, newline):
    api = serve_file(SHOP)
    api.file.write_text(SHOP, encoding, newline=newline)
    form = visit(api).follow("plain").follow("Edit")
    assert form.texts("button.primary") == ["Save to plain.yaml"]
    form.submit({"user_data.value": ["01234", "SE"]}, goal="Pay now.")
    expected = SHOP.replace("Pay.", "Pay now.").replace(
        "user_data: *usual", "user_data:\n      zip: '01234'\n      country: SE", 1
    )
    assert api.file.read_bytes() == expected.replace("\n", newline).encode(encoding)


def test_json_keeps_its_numbers_its_indentation_and_other_tools_keys(serve_file, visit):
    scenario = {"goal": "Pay.", "user_data": {"rate": 1.25, "vip": True}}
    text = json.dumps({"$schema": "s", "name": "plain", "scenarios": [scenario]}, indent=4) + "\n"
    api = serve_file(text := text.replace("1.25", "1.10"), "plain.json")
    visit(api).follow("plain").follow("Edit").submit(goal="Gå.")
    assert api.file.read_text(encoding="utf-8") == text.replace("Pay.", "Gå.")


def test_a_change_made_on_disk_meanwhile_is_never_overwritten(serve_file, visit):
    api = serve_file(SHOP)
    page = visit(api).follow("plain")
    first, second = page.follow("Edit"), page.follow("Edit", 1)
    on_disk = SHOP.replace("Pay.", "Mine.").replace("scenarios:\n", "scenarios:\n  - goal: New.\n")
    api.file.write_text(on_disk, encoding="utf-8")
    refused = first.submit(goal="Theirs.")
    assert (refused.status, refused.fields["goal"]) == (409, ["Theirs."])
    second.submit(goal="Moved.")
    assert api.file.read_text() == on_disk.replace("Ask in Tromsø.", "Moved.")
    refused.submit(action="add")
    goals = [each.goal for each in load_datasets([api.file])[0].scenarios]
    assert goals == ["New.", "Mine.", "Moved.", "Theirs."]


@pytest.mark.parametrize("on_disk", ["name: [", "name: plain\nscenarios: [{gaol: x}]", None])
def test_a_file_that_broke_or_went_is_left_alone_and_the_text_is_kept(serve_file, visit, on_disk):
    api = serve_file(SHOP)
    form = visit(api).follow("plain").follow("Edit")
    api.file.write_text(on_disk) if on_disk else api.file.unlink()
    page = form.submit(goal="Typed.")
    assert (page.status, page.fields["goal"]) == (409, ["Typed."])
    assert "plain.yaml" in page.texts("[role=alert]")[0]
    assert (api.file.read_text() if api.file.exists() else None) == on_disk


def test_a_full_disk_loses_neither_the_file_nor_the_text(serve_file, visit, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    api = serve_file(SHOP)
    monkeypatch.setattr(files.Path, "write_bytes", fail)
    page = visit(api).follow("plain").follow("Edit").submit(goal="Typed.")
    assert ("No space left" in page.text, page.fields["goal"]) == (True, ["Typed."])
    assert api.file.read_text(encoding="utf-8") == SHOP
    assert api.mock.catalog.named("plain").dataset.scenarios[0].goal == "Pay."


@pytest.mark.parametrize(
    ("name", "content", "mode"),
    [
        ("plain.csv", "goal\nPay.\n", 0o644),
        ("plain.jsonl", '{"goal": "Pay."}', 0o644),
        ("plain.yaml", SHOP, 0o444),
    ],
)
def test_what_cannot_be_written_back_is_saved_as_yaml(
    serve_file, visit, folder, name, content, mode
):
    api = serve_file(content, name)
    api.file.chmod(mode)
    form = visit(api).follow("plain").follow("Edit")
    assert form.texts("button.primary") == ["Save as YAML"]
    assert "Saved to simmock-datasets/plain-copy.yaml" in form.submit(goal="Changed.").text
    assert api.file.read_text(encoding="utf-8") == content
    goals = {each.name: each.scenarios[0].goal for each in load_datasets([folder])}
    assert goals == {"plain": "Pay.", "plain copy": "Changed."}


def test_a_clients_upload_becomes_a_file_with_its_id(serve, visit, folder):
    api = serve()
    made = api.post("/evaluations/dataset", {"name": "made"}).json()["data"]["id"]
    page = visit(api).follow("made").submit(action="copy")
    assert "Saved to" in page.text
    assert [Listing.of(each).id for each in load_datasets([folder])] == [made]
    assert len(visit(api).texts("a.name")) == 1


def test_an_upload_whose_input_is_an_object_is_saved_and_read_back(serve, visit, folder):
    api = serve()
    made = api.post("/evaluations/dataset", {"name": "made"}).json()["data"]["id"]
    for goal in ("Pay.", "Ask."):
        api.post(f"/evaluations/dataset/{made}/items", {"input": {"goal": goal}})
    page = visit(api).follow("made").follow("Edit").submit(action="delete")
    assert "is deleted from simmock-datasets/made.yaml" in page.text
    [read] = api.get(f"/evaluations/dataset/{made}").json()["data"]
    assert read["input"] == {"goal": "Ask."}


def test_no_name_leads_out_of_the_folder(serve, visit, folder, tmp_path):
    api = serve()
    folder.mkdir()
    (folder / "link.yaml").symlink_to(tmp_path / "outside.yaml")
    typed = ["../up", f"{tmp_path}/x", "..\\up2", "..", "~", ".hidden", "link", "返金", "a" * 999]
    for name in typed:
        assert visit(api, NEW).submit(name=name, file="../sent.yaml").status == 200
    (folder / "link.yaml").unlink()
    assert list(tmp_path.iterdir()) == [folder]
    assert sorted(names(folder)) == sorted(typed)


def test_a_new_dataset_clashes_with_nothing_in_its_folder(serve_file, visit, folder):
    api = serve_file(scripted())
    write(folder / "unserved.json", scripted("unserved"))
    assert "has this name" in visit(api, NEW).submit(name="unserved").text
    visit(api).follow("plain").follow("Edit dataset").submit(name="renamed")
    visit(api, NEW).submit(name="plain")
    assert len({Listing.of(each).id for each in load_datasets([folder])}) == 3


def test_a_file_that_takes_a_renamed_datasets_id_is_refused(serve_file, visit, folder):
    visit(serve_file(scripted())).follow("plain").follow("Edit dataset").submit(name="renamed")
    write(folder / "again.json", scripted())
    result = simmock("serve", "--port", 0)
    assert (result.returncode, "have the same id" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("name", "content", "restored"),
    [("plain.yaml", SHOP, "plain copy"), ("plain.csv", "goal\nPay.\n", "plain-2")],
)
def test_a_deleted_file_comes_back_but_never_over_another(
    serve_file, visit, folder, name, content, restored
):
    api = serve_file(content, name)

    def delete():
        return visit(api).follow("plain").follow("Edit dataset").submit(action="delete")

    assert "Restored" in delete().submit().text
    assert (api.file.read_text(encoding="utf-8"), api.look_up().ok) == (content, True)
    page = delete()
    assert not api.file.exists()
    visit(api, NEW).submit(name="plain", description="Newer.")
    assert "Restored" in page.submit().text
    sizes = {each.name: bool(each.scenarios) for each in load_datasets([folder])}
    assert sizes == {"plain": False, restored: True}


def test_undo_takes_back_each_kind_of_write(serve, visit, folder):
    api = serve(scripted(size=2))
    page = visit(api).follow("plain").follow("Edit").submit(action="delete").submit()
    assert page.texts("article .name") == ["s1", "s2"]  # though it had no file before
    before = (folder / "plain.yaml").read_bytes()
    page.follow("Edit dataset").submit(name="renamed").submit()
    assert ((folder / "plain.yaml").read_bytes(), api.look_up().ok) == (before, True)
    page = visit(api, NEW).submit(name="new").follow("new").submit()
    assert (names(folder), page.texts("#deleted code")) == (
        ["plain"],
        ["simmock-datasets/new.yaml"],
    )
    kept = sorted(each.name.partition("-")[0] for each in (folder / ".simmock-undo").iterdir())
    assert kept == [".gitignore", "before", "before", "deleted"]


def test_a_form_makes_its_change_again_after_an_undo(serve_file, visit):
    api = serve_file(SHOP)
    form = visit(api).follow("plain").follow("Edit")
    assert "is undone" in form.submit(goal="Go.").submit().text
    form.submit(goal="Go.")
    assert api.file.read_text(encoding="utf-8") == SHOP.replace("Pay.", "Go.")


def test_undo_erases_no_later_change_and_takes_no_name_back(serve_file, visit):
    api = serve_file(SHOP)
    page = visit(api).follow("plain").follow("Edit dataset").submit(name="renamed")
    visit(api, NEW).submit(name="plain")
    assert "has this name" in page.submit().text
    api.file.write_bytes(later := api.file.read_bytes() + b"# Later\n")
    assert (page.submit().status, api.file.read_bytes()) == (409, later)


def test_a_save_keeps_the_mode_and_the_owner_also_of_the_previous_version(
    serve_file, visit, folder
):
    api = serve_file(SHOP)
    owner = (4321, 4322) if os.geteuid() == 0 else (os.geteuid(), max(os.getgroups()))
    os.chown(api.file, *owner)
    api.file.chmod(0o640)
    visit(api).follow("plain").follow("Edit").submit(goal="Go.")
    [kept] = folder.glob(".simmock-undo/before-*")
    for status in (api.file.stat(), kept.stat()):
        assert (status.st_uid, status.st_gid, status.st_mode & 0o777) == (*owner, 0o640)


def test_a_file_that_we_may_not_give_away_is_written_in_place(tmp_path, monkeypatch):
    (file := tmp_path / "shared.yaml").write_text("old")
    inode = file.stat().st_ino
    monkeypatch.setattr(files, "copy_owner", lambda source, target: False)
    files.write_atomically(file, "new")
    assert (file.read_text(), file.stat().st_ino, list(tmp_path.iterdir())) == (
        "new",
        inode,
        [file],
    )


def test_work_outlives_a_bare_serve(visit, folder):
    with serving() as api:
        visit(api, NEW).submit(name="kept").submit(goal="Pay.")
        visit(api, NEW).submit(name="gone").follow("gone").follow("Edit dataset").submit(
            action="delete"
        )
    with serving() as api:
        assert visit(api).follow("kept").texts("article > .text") == ["Pay."]
        visit(api).submit()
    assert names(folder) == ["gone", "kept"]


def test_saved_is_not_said_of_what_a_reload_replaced(visit, tmp_path):
    (served := tmp_path / "served").mkdir()
    with serving(served) as api:
        page = visit(api, NEW).submit(name="plain").submit(goal="Pay.")
        assert f"Saved to {served}/plain.yaml" in page.text
        again = page.response.request.path_url
        (served / "plain.yaml").write_text("name: [")
        eventually(lambda: "was not loaded" in visit(api, again).text)
        (served / "plain.yaml").write_text(SHOP, encoding="utf-8")
        eventually(lambda: "Tromsø" in visit(api, again).text)
        assert not visit(api, again).texts("[role=status], [role=alert]")


def test_a_dangling_link_affects_only_itself(visit, tmp_path):
    write(tmp_path / "m.json", scripted())
    (tmp_path / "a.yaml").symlink_to("nothing")
    with serving(tmp_path) as api:
        eventually(lambda: "a.yaml: a link to nothing" in visit(api).text)
        (tmp_path / "b.yaml").symlink_to("gone")
        eventually(lambda: "b.yaml: a link to nothing" in visit(api).text)
        assert api.look_up().ok


@pytest.mark.skipif(sys.platform != "linux", reason="Python has them only on Linux")
def test_a_save_keeps_extended_attributes_and_is_dated_now(tmp_path):
    """Linux keeps an access control list as one."""
    (file := tmp_path / "shared.yaml").write_text("old")
    os.setxattr(file, "user.team", b"support")
    os.utime(file, (0, 0))
    files.write_atomically(file, "new")
    assert (os.getxattr(file, "user.team"), file.stat().st_mtime > 0) == (b"support", True)


def test_a_file_that_changes_during_a_save_is_not_overwritten(serve_file, visit, monkeypatch):
    api, edited = serve_file(SHOP), storing._edited
    theirs = SHOP.replace("Tromsø", "Bergen")

    def as_an_editor_saves(*arguments):
        api.file.write_text(theirs, "utf-8")
        return edited(*arguments)

    monkeypatch.setattr(storing, "_edited", as_an_editor_saves)
    page = visit(api).follow("plain").follow("Edit").submit(goal="Pay now.")
    assert "changed on disk" in " ".join(page.texts("main"))
    assert api.file.read_text("utf-8") == theirs
