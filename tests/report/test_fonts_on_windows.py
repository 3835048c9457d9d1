from matplotlib.figure import Figure

from jdebench.report import fonts


def test_no_font_is_copied_where_an_open_file_cannot_be_deleted(monkeypatch):
    monkeypatch.setattr(fonts, "_CAN_DELETE_COPIES", False)
    text = (figure := Figure()).text(0, 0, "power")
    with fonts.plain_fonts(figure):
        assert text.get_fontproperties().get_file() is None
