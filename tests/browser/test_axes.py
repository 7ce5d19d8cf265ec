def test_an_axis_is_edited_saved_and_survives_bad_input(visitor):
    visitor.open("axes")
    assert "female − male" in visitor.figure("axes-movement").text_content()
    assert len(visitor.labels("axes-poles")) == 40

    visitor.click("Edit poles").type("Pairs, one a line", "war, peace\npeace, conflict")
    assert "“peace” is on both poles" in visitor.text
    assert visitor.field("Pairs, one a line").input_value() == "war, peace\npeace, conflict"

    visitor.type("Pairs, one a line", "war, peace\n*x*, </s>")
    assert "Left out of both spaces: *x* − </s>" in visitor.text
    assert "No interval" in visitor.text

    visitor.page.get_by_test_id("stPopoverBody").locator("button", has_text=" − ").first.click()
    assert len(visitor.settle().field("Pairs, one a line").input_value().splitlines()) == 3

    visitor.type("Name", "hawk − dove").click("Save axis")
    visitor.page.keyboard.press("Escape")
    visitor.settle().select("Axis", "good − bad").select("Axis", "Saved: hawk − dove")
    assert "←\u00a0dove" in visitor.figure("axes-movement").text_content()


def test_every_view_shows_a_result(visitor, tmp_path):
    visitor.open("axes").click("Moved most").figure("axes-movers")
    assert "PairDir" in visitor.click("Can I trust it?").text
    assert len(visitor.click("Two axes").labels("axes-plane")) > 10
    assert "effect size" in visitor.click("WEAT").figure("axes-weat").text_content()

    (tmp_path / "shares.csv").write_text(
        "Beruf;Anteil\nteachers;0,7\ndoctors;0,4\nsoldiers;0,1\nfarmers;0,2\npolice;0,15\n"
    )
    visitor.click("Real-world check").main.locator("input[type=file]").set_input_files(tmp_path / "shares.csv")
    assert "against Anteil" in visitor.figure("axes-world").text_content()


def test_a_word_list_grows(visitor):
    visitor.open("axes").click("Edit words").type("Words to place", "france\ngermany\nitaly")
    offers = visitor.page.locator("[class*=st-key-accept-] button").filter(visible=True)
    rejected = offers.first.inner_text()
    visitor.click("✕")
    assert rejected not in offers.all_inner_texts()
    offers.first.click()
    assert len(visitor.settle().field("Words to place").input_value().splitlines()) == 4


def test_settings_show_their_values_and_documents_need_texts(visitor):
    visitor.open("axes").click("Moved most").click("Settings").click("The documents")
    assert visitor.field("Vocabulary: the most frequent words").input_value() == "20000"
    assert "Documents cannot be resampled" in visitor.text
    assert "resampling the pairs" in visitor.figure("axes-movers").text_content()
