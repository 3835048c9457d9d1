from jdebench.io.flags import as_keys


def test_only_flags_that_have_a_key_are_rewritten():
    keys = {"transform": "base_transform", "floor": "base_floor", "contrast": "contrast"}
    text = "--transform log2 --floor 100, or --contrast A rest; give --floor, not --worksheet."
    assert as_keys(text, keys) == (
        "base_transform=log2 base_floor=100, or contrast=[A,rest]; give base_floor=VALUE, not --worksheet."
    )
