fn main() {
    // `include_dir!` notices changed files, but not new ones.
    println!("cargo::rerun-if-changed=../../content/twenty/words");
    println!("cargo::rerun-if-changed=../../content/twenty/traits");
}
