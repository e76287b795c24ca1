//! Indexes the shipped words, so that starting up parses none of their files.

use std::{
    collections::BTreeSet,
    env,
    error::Error,
    fmt::Write,
    fs,
    path::{Path, PathBuf},
};

use toml::{Table, Value};

const CONTENT: &str = "../../content/twenty";

/// In the order of `Answer::FIVE`.
const ANSWERS: [&str; 5] = ["yes", "probably_yes", "neither", "probably_no", "no"];

fn tables(folder: &str) -> Result<Vec<(PathBuf, Table)>, Box<dyn Error>> {
    println!("cargo::rerun-if-changed={CONTENT}/{folder}");
    let mut tables = Vec::new();
    for entry in fs::read_dir(Path::new(CONTENT).join(folder))? {
        let path = entry?.path();
        if path.extension().is_some_and(|it| it == "toml") {
            let table = fs::read_to_string(&path)?.parse().map_err(|error| format!("{}: {error}", path.display()))?;
            tables.push((path, table));
        }
    }
    tables.sort_by(|one, other| one.0.file_stem().cmp(&other.0.file_stem()));
    Ok(tables)
}

fn texts(list: Option<&Value>) -> Vec<&str> {
    list.and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str).collect()
}

/// By a relative path, so that the output still holds in another checkout that shares the target folder.
fn included(path: &Path) -> String {
    format!(r#"include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", {path:?}))"#)
}

fn main() -> Result<(), Box<dyn Error>> {
    let catalogue = tables("traits")?;
    let ids: BTreeSet<&str> =
        catalogue.iter().flat_map(|it| it.1.keys()).map(String::as_str).filter(|it| *it != "format").collect();
    let ids = Vec::from_iter(ids);
    let mut code = format!("pub(crate) static TRAIT_IDS: &[&str] = &{ids:?};\nstatic SHIPPED: &[ShippedWord] = &[\n");
    println!("cargo::rerun-if-changed={CONTENT}/sheets");
    for (path, word) in tables("words")? {
        let mut answers = vec!['?'; ids.len()];
        for (answer, digit) in ANSWERS.into_iter().zip('0'..) {
            let listed = texts(word.get("traits").and_then(|it| it.get(answer)));
            listed.iter().filter_map(|id| ids.binary_search(id).ok()).for_each(|at| answers[at] = digit);
        }
        let id = path.file_stem().unwrap_or_default().to_string_lossy();
        let measures = word.get("measures").cloned().unwrap_or_else(|| Table::new().into());
        let heading = serde_json::json!({"id": id, "category": word.get("category"), "names": word.get("names"), "measures": measures});
        let sheets = path.with_file_name(format!("../sheets/{id}.toml"));
        let (file, sheets) = (included(&path), if sheets.exists() { included(&sheets) } else { "\"\"".into() });
        let (heading, kinds, answers) = (heading.to_string(), texts(word.get("kinds")), String::from_iter(answers));
        writeln!(
            code,
            "ShippedWord {{ id: {id:?}, file: {file}, sheets: {sheets}, heading: {heading:?}, kinds: &{kinds:?}, answers: b{answers:?} }},"
        )?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("shipped.rs"), code + "];\n")?)
}
