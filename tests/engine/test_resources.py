from jdebench.engine.resources import Resources


def test_only_very_short_steps_give_up_their_threads():
    assert [Resources(threads=8).for_steps_of(seconds).threads for seconds in (1e-4, 1e-2)] == [1, 8]
