from jdebench.study.calibration import FALSE_GENES, FDR, NULL_POWER, TYPE_I, error_rates
from jdebench.study.summary import summarise
from tests.report.records import grid, make_record, method_row


def rates_of(record):
    return error_rates(record, summarise(record))


def test_only_the_liberal_method_is_accused_over_a_long_sweep():
    def extra(variant, rng):
        level = {"sound": 0.05, "liberal": 0.3}[variant]
        return {
            "type_i_error": rng.binomial(100, level) / 100,
            "null_fdr": float(rng.random() < 2 * level) / 2,
        }

    rates = rates_of(
        make_record(grid(genes=range(60)), {"sound": 4, "liberal": 4}, replicates=30, extra=extra)
    )
    accused = rates.groupby(["variant", "rate"])["exceeded"].mean()
    assert accused["sound"].to_dict() == {FDR: 0, TYPE_I: 0}
    assert (accused["liberal"] > 0.8).all()


def test_false_genes_are_held_to_each_methods_own_pfer():
    methods = [method_row("strict", level="gene", pfer=1), method_row("lax", level="gene", pfer=5)]
    record = make_record(
        None, {"strict": 4, "lax": 4}, methods=methods, replicates=30,
        extra=lambda _, rng: {"false_positives": rng.poisson(4), "fdr": 0.5},
    )  # fmt: skip
    record.results["level"] = "gene"
    found = rates_of(record)[["variant", "rate", "nominal", "exceeded"]].to_numpy().tolist()
    assert found == [["strict", FALSE_GENES, 1, True], ["lax", FALSE_GENES, 5, False]]


def test_power_counts_as_an_error_rate_at_effect_zero_alone():
    rates = rates_of(make_record(grid(effect=[0, 0.3])))
    assert set(zip(rates["effect"], rates["rate"], rates["exceeded"], strict=True)) == {
        (0, NULL_POWER, False)
    }


def test_calling_units_whose_margins_differ_breaks_no_nominal_rate():
    scenarios = grid(null=["matched", "margins"], mode=["listed", "all"])
    rates = rates_of(
        make_record(scenarios, {"a": 4}, extra=lambda *_: {"type_i_error": 0.4, "null_fdr": 0.3})
    )
    assert set(zip(rates["simulator.null"], rates["mode"], rates["rate"], strict=True)) == {
        *(("matched", mode, rate) for mode in ("listed", "all") for rate in (TYPE_I, FDR)),
        ("margins", "all", FDR),
    }
    null = make_record(grid(effect=[0], null=["margins"]), {"a": 4}, extra=lambda *_: {"type_i_error": 0.1})
    assert set(rates_of(null)["rate"]) == {TYPE_I}
