import csv
import io
import json
import os
import zipfile

import numpy as np
import pandas as pd
import pytest

from kpc_core import export
from kpc_core.errors import KpcError
from kpc_core.export.terminal import table_text
from tests.explore.made import made_album, made_summary

PATHS = [
    "=1+1.jpg",
    "+a/b.jpg",
    "-x.jpg",
    "@me.jpg",
    " =sum(a1).jpg",
    "\tt.jpg",
    "＝wide.jpg",
    'comma, "quote".jpg',
    "semi;=2.jpg",
    "line\nbreak\r.jpg",
    "Cafe\u0301 🐕.jpg",
]
NAMES = ["=cmd|' /C calc'!A0", "../../up", "CON", "é" * 300]
SUMMARY = made_summary(made_album(PATHS), np.arange(len(PATHS)) % 4, NAMES)


def frame(data):
    return pd.read_csv(io.BytesIO(data))


def test_every_path_leads_to_its_file_and_keeps_its_group():
    data = export.groups_csv(SUMMARY)
    table = frame(data)
    assert data.startswith(b"\xef\xbb\xbfpath,group,name,concept,score,")
    assert dict(zip(map(os.path.normpath, table.path), table.group, strict=True)) == dict(
        zip(PATHS, SUMMARY.labels, strict=True)
    )
    assert table.score.min() == -0.5
    assert table.fits_no_concept.sum() == 1
    assert set(table.runner_up[table.group == 1]) == {"CON"}


def test_no_cell_of_any_table_starts_a_formula():
    with zipfile.ZipFile(io.BytesIO(export.group_csvs_zip(SUMMARY))) as archive:
        tables = [archive.read(name) for name in archive.namelist()]
    tables += [export.groups_csv(SUMMARY), export.summary_csv(SUMMARY)]
    tables.append(export.table_csv(pd.DataFrame({"=head": ["@x", None], "n": [1.5, np.nan]})))
    for table in tables:
        header, *rows = csv.reader(io.StringIO(table.decode("utf-8-sig"), newline=""))
        for row in (header, *rows):
            texts = [cell for name, cell in zip(header, row, strict=True) if name != "score"]
            assert not [cell for cell in texts if cell.lstrip().startswith(tuple("=+-@＝"))]


@pytest.mark.parametrize("text", [*PATHS, "caf\udce9.jpg", "a\0=b"])
def test_a_column_of_text_is_written_as_it_would_be_cell_by_cell(text):
    for column in ([text, "plain"], ["plain", text]):
        mixed = export.table_csv({"name": [*column, 1]})
        assert export.table_csv({"name": column}) + b"1\r\n" == mixed


def test_the_zip_has_one_safely_named_table_a_group():
    with zipfile.ZipFile(io.BytesIO(export.group_csvs_zip(SUMMARY))) as archive:
        names = archive.namelist()
        parts = [frame(archive.read(name)) for name in names]
    assert names[:3] == ["0 =cmd ' C calc'!A0.csv", "1 .. .. up.csv", "2 CON.csv"]
    assert len(names[3].encode()) < 255
    assert pd.concat(parts, ignore_index=True).equals(frame(export.groups_csv(SUMMARY)))


@pytest.mark.parametrize("partial", [False, True])
def test_exports_say_whether_they_are_partial(partial):
    summary = made_summary(made_album(["a.jpg"]), [0], ["one"], partial=partial)
    assert frame(export.groups_csv(summary)).partial.tolist() == [partial]
    assert frame(export.summary_csv(summary)).partial.tolist() == [partial]
    assert json.loads(export.summary_json(summary))["partial"] is partial


def test_json_keeps_names_and_settings_as_they_are():
    record = json.loads(data := export.summary_json(SUMMARY))
    assert data.decode() == json.dumps(record, indent=2) + "\n"
    assert record["settings"] == {"k": 4, "q": 1}
    assert [group["name"] for group in record["groups"]] == NAMES
    assert sorted(path for group in record["groups"] for path in group["paths"]) == sorted(PATHS)


def test_bytes_that_are_not_utf8_are_written_out():
    summary = made_summary(made_album(["caf\udce9.jpg"]), [0], ["one"])
    assert frame(export.groups_csv(summary)).path[0] == "caf\\xe9.jpg"
    assert json.loads(export.summary_json(summary))["groups"][0]["paths"] == ["caf\\xe9.jpg"]


def test_a_long_or_empty_table_keeps_its_rows():
    assert frame(export.table_csv({"n": np.arange(120_000)})).n.tolist() == list(range(120_000))
    assert list(frame(export.groups_csv(SUMMARY, [])))[:2] == ["path", "group"]


def test_a_terminal_gets_one_line_a_row_and_no_control_codes():
    assert table_text({"path": ["a\nb", "\x1b[2J"], "n": [1, 22]}).splitlines() == [
        "path     n",
        "a\\nb     1",
        "\\x1b[2J  22",
    ]


def test_nothing_is_written_into_the_album_even_through_a_link(tmp_path):
    album = tmp_path / "album"
    album.mkdir()
    (tmp_path / "link").symlink_to(album)
    for place in (album / "out.csv", tmp_path / "link" / "out.csv", album / "new" / "out.csv"):
        with pytest.raises(KpcError, match="inside the album"):
            export.write_output(place, b"data", album)
    assert not list(album.iterdir())
    with pytest.raises(KpcError, match="cannot be written"):
        export.write_output(tmp_path / "missing" / "out.csv", b"data", album)
    export.write_output(tmp_path / "album.csv", b"data", album)
    assert (tmp_path / "album.csv").read_bytes() == b"data"


def test_a_folder_that_is_linked_into_the_album_is_inside_it(tmp_path):
    album, more = tmp_path / "album", tmp_path / "more"
    album.mkdir()
    more.mkdir()
    (album / "more").symlink_to(more)
    with pytest.raises(KpcError, match="inside the album"):
        export.write_output(album / "more" / "out.csv", b"data", album)
    export.write_output(album / ".." / "out.csv", b"data", album)
    assert (tmp_path / "out.csv").exists()
