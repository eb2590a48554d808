use tokenpace::import::{Refusal, config, log};

use crate::gguf_file;

#[test]
fn every_reader_names_a_file_of_the_wrong_kind() {
    let files: [(&[u8], &str); 5] = [
        (b"", "empty"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n", "Git LFS pointer"),
        (b"\n<!DOCTYPE html><html><body>Sign in</body></html>", "HTML page"),
        (b"\x40\x01\0\0\0\0\0\0{\"__metadata__\":{\"format\":\"pt\"}}", "safetensors"),
        (b"PK\x03\x04 and the rest of an archive", "zip"),
    ];
    for (bytes, cause) in files {
        let refusals = [
            config::read(bytes).err(),
            log::read(bytes).err(),
            gguf_file::read(bytes, 99, None).err(),
        ];
        for message in refusals.map(|refusal| refusal.unwrap().to_string()) {
            assert!(message.contains(cause), "{message}");
        }
    }
}

#[test]
fn binary_and_huge_files_are_refused() {
    let noise: Vec<u8> = (0..=255).cycle().take(5000).collect();
    assert!(config::read(&noise).unwrap_err().to_string().contains("binary"));
    assert!(
        config::read(&vec![b' '; config::MAX_BYTES + 1]).unwrap_err().to_string().contains("1 MiB")
    );
    assert!(log::read(&vec![b' '; log::MAX_BYTES + 1]).unwrap_err().to_string().contains("4 MiB"));
}

#[test]
fn a_config_of_a_million_small_objects_is_refused_for_its_size() {
    let text = format!(r#"{{"layers":[{}{{}}]}}"#, r#"{"a":0},"#.repeat(1_000_000));
    assert!(config::read(text.as_bytes()).unwrap_err().to_string().contains("1 MiB"));
}

#[test]
fn cut_and_deep_json_are_refused() {
    let deep = "{\"a\":".repeat(10_000);
    let faults = [
        ("{\"eval_count\": 9, \"eval_duration\": 42", Refusal::JsonCutShort),
        (&deep, Refusal::JsonTooDeep),
    ];
    for (text, refusal) in faults {
        assert_eq!(config::read(text.as_bytes()), Err(refusal.clone()));
        assert_eq!(log::read(text.as_bytes()), Err(refusal));
    }
}

#[test]
fn prose_and_impossible_rates_are_no_timings() {
    for text in
        ["It ran at a fine speed.", "eval time = 0.00 ms / 1 runs", "1e999 tok/s", "-5 tok/sec"]
    {
        assert_eq!(log::read(text.as_bytes()), Err(Refusal::NoTimings), "{text}");
    }
}
