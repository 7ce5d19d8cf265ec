def test_a_cell_of_the_continents_opens_its_misaligned_words(visitor):
    visitor.open("groups").select("Collection", "UN continents since 1990")
    assert "equal samples" in visitor.figure("groups-matrix").text_content()
    assert len(visitor.labels("groups-matrix")) == 25
    assert sorted(visitor.labels("groups-map")) == ["Africa", "Americas", "Asia", "Europe", "Oceania"]

    visitor.figure("groups-matrix").locator(".textpoint text").nth(3).hover(force=True)
    visitor.figure("groups-matrix").get_by_text("Africa into Europe").wait_for()
    visitor.page.mouse.down()
    visitor.page.mouse.up()
    visitor.page.wait_for_url("**/misaligned*")
    visitor.settle()
    pair = [visitor.page.get_by_role("combobox", name=side).input_value() for side in ("First space", "Second space")]
    assert "Africa" in pair[0]
    assert "Europe" in pair[1]


def test_a_collection_of_any_spaces_is_compared_by_a_job(visitor):
    visitor.open("groups").click("New collection")
    for name in ("2010s", "1950s"):
        visitor.page.get_by_role("combobox", name="Spaces").fill(name)
        visitor.page.get_by_role("option", name=name).first.click()
        visitor.page.get_by_role("combobox", name="Spaces").blur()
        if name == "2010s":
            visitor.click("Make the collection")
            visitor.page.get_by_text("needs at least two spaces").wait_for()
    visitor.click("Make the collection").wait_for("whole spaces")
    assert not visitor.page.get_by_text("Make the collection").is_visible()
    assert "1950s to 2010s: whole spaces" in visitor.figure("groups-matrix").text_content()
    assert "Only texts allow equal samples" in visitor.text
