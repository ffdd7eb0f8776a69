//! Any restrictions give finite estimates or an error. The first character is the rank.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some((Ok(rank), restrictions)) = text.split_at_checked(1).map(|(rank, rest)| (rank.parse(), rest)) else {
        return;
    };
    // A fit costs a thousand readings, so most inputs get a last restriction that is refused once theirs are read.
    let refused =
        if text.contains("alpha") || text.contains("beta") { "beta[1,none] = 0" } else { "impact[none,1] = 0" };
    let last = if crc32fast::hash(text.as_bytes()).is_multiple_of(32) { "" } else { refused };
    if let Ok(model) = coint_fuzz::vecm(rank, &[restrictions.into(), last.into()]) {
        assert!(model.alpha.is_all_finite() && model.beta.is_all_finite() && model.estimate.log_likelihood.is_finite());
        assert!(model.restriction.iter().all(|own| own.test.statistic.is_finite()));
        assert!(model.structural.iter().all(|own| own.impact.is_all_finite() && own.long_run.is_all_finite()));
        coint_fuzz::show(Ok(model));
    }
});
