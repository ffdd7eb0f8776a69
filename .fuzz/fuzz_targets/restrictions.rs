//! Any restrictions give finite estimates or an error. The first character is the rank.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some((Ok(rank), restrictions)) = text.split_at_checked(1).map(|(rank, rest)| (rank.parse(), rest)) else {
        return;
    };
    if let Ok(model) = coint_fuzz::vecm(rank, &[restrictions.into()]) {
        assert!(model.alpha.is_all_finite() && model.beta.is_all_finite() && model.estimate.log_likelihood.is_finite());
        assert!(model.restriction.iter().all(|own| own.test.statistic.is_finite()));
        assert!(model.structural.iter().all(|own| own.impact.is_all_finite() && own.long_run.is_all_finite()));
        coint_fuzz::show(Ok(model));
    }
});
