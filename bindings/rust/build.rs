//! Compiles the repository's C sources into the crate.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{env, fs, io, thread};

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

fn compile(compiler: &cc::Tool, source: &Path, object: &Path) {
    let mut command = compiler.to_command();
    let status = command.arg("-c").arg(source).arg("-o").arg(object).status();
    assert!(
        status.as_ref().is_ok_and(|status| status.success()),
        "libsoftmax needs GCC or Clang, and {command:?} gave {status:?}"
    );
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rerun-if-changed=include");
    let mut sources = Vec::new();
    find_sources(Path::new("src"), &mut sources)?;
    sources.sort();

    // The speed and the stack bound need optimisation in every profile; -O3 only adds size.
    let mut build = cc::Build::new();
    build.include("include").opt_level(2).debug(false);
    let compiler = build.get_compiler();

    let out = PathBuf::from(env::var("OUT_DIR")?);
    let object_of = |source: &Path| out.join(source.file_name().unwrap()).with_extension("o");
    // cc's own parallel build would bring two more crates.
    let (jobs, queue) = (env::var("NUM_JOBS")?.parse()?, Mutex::new(sources.iter()));
    let next = || queue.lock().unwrap().next();
    thread::scope(|scope| {
        for _ in 0..sources.len().min(jobs) {
            scope.spawn(|| {
                while let Some(source) = next() {
                    compile(&compiler, source, &object_of(source));
                }
            });
        }
    });
    for source in &sources {
        build.object(object_of(source));
    }
    build.compile("softmax");
    Ok(())
}
