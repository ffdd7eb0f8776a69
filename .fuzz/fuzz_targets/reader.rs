//! Any bytes give a finite panel or an error.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let reader = coint_io::Reader::default();
    if let Ok(panel) = reader.bytes("file.csv", bytes.to_vec()).and_then(|ragged| ragged.complete(reader.missing)) {
        assert!(panel.columns().flatten().all(|value| value.is_finite()) && !panel.sample().to_string().is_empty());
    }
});
