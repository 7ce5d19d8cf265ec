"""The upload box: files that belong together, and the two refusals that the user can overrule."""

from pathlib import Path

CASES = Path(__file__).parents[1] / "cases" / "vectors"


def test_a_model_is_refused_without_its_side_file_and_read_with_it(visitor):
    model = CASES / "gensim4_with_sidecar.kv"
    visitor.open().upload(model).wait_for("vectors.npy, which is missing")
    visitor.upload(model, CASES / "gensim4_with_sidecar.kv.vectors.npy").wait_for("Added gensim4_with_sidecar")


def test_the_user_picks_an_encoding(visitor):
    visitor.open().upload(CASES / "r_write_csv2_cp1252.csv").wait_for("must be in another encoding")
    visitor.select("The file's encoding", "Western European (Windows-1252, Latin-1)").wait_for(
        "Added r_write_csv2_cp1252"
    )


def test_a_cut_file_is_loaded_anyway(visitor):
    visitor.open().upload(CASES / "bad_truncated_text.vec").wait_for("middle of row 6 of 8")
    visitor.click("Load it anyway").wait_for("The 5 whole rows before it were loaded")
