//! Files that reach the command line through a pipe.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::gguf_file::File;

#[test]
fn a_gguf_on_a_pipe_is_read() {
    let mut child = Command::new(env!("CARGO_BIN_EXE_tokenpace"))
        .args(["--entry", "--model-file", "/dev/stdin"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(&File::model("llama", 3).bytes()).unwrap();
    let entry = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    assert!(entry.contains(r#""layers":3"#), "{entry}");
}
