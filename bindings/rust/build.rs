//! Compiles the repository's C sources into the crate.

use std::path::{Path, PathBuf};
use std::{fs, io};

fn find_sources(folder: &Path, sources: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            find_sources(&path, sources)?;
        } else if path.extension().is_some_and(|extension| extension == "c") {
            sources.push(path);
        }
    }
    Ok(())
}

fn main() -> io::Result<()> {
    let mut sources = Vec::new();
    find_sources(Path::new("src"), &mut sources)?;
    sources.sort();
    cc::Build::new()
        .files(sources)
        .include("include")
        // The speed and the stack bound need optimisation in every profile; -O3 only adds size.
        .opt_level(2)
        .debug(false)
        .compile("softmax");
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rerun-if-changed=include");
    Ok(())
}
