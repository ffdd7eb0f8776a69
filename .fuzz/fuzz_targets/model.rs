//! Any bytes are refused, or are a model that can be saved again and applied.
#![no_main]

use coint_fuzz::{PANEL, show};
use coint_vecm::{Apply, SavedModel};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(model) = SavedModel::from_json(bytes) else { return };
    SavedModel::from_json(model.to_json().as_bytes()).unwrap();
    // Rows that overlap the fitted ones, that go on from them, and that leave a hole.
    for rows in [0..80, 60..64, 70..80] {
        show(Apply { horizon: 3, ..Apply::default() }.of(&model, &Default::default(), &PANEL.slice(rows)));
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    coint_fuzz::mutate_json(data, size, most, seed)
});
