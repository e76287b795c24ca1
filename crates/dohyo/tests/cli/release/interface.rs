//! Commands, flags, routes and JSON fields: a later release may add to them, and never take away.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::{new_release, read_json, releases, tour::REPLIES, write_json};
use crate::home::Home;

/// For each command or route, the names that it takes or gives.
type Names = BTreeMap<String, BTreeSet<String>>;

fn assert_nothing_is_lost(file: &str, present: &Names) {
    new_release().iter().for_each(|folder| write_json(&folder.join(file), present));
    for release in releases() {
        let mut lost = Vec::new();
        for (owner, names) in read_json::<Names>(&release.join(file)) {
            match present.get(&owner) {
                Some(now) => lost.extend(names.difference(now).map(|name| format!("{owner}: {name}"))),
                None => lost.push(owner),
            }
        }
        assert!(lost.is_empty(), "{} had these:\n{}", release.display(), lost.join("\n"));
    }
}

/// Reads a command's help, and that of the commands under it.
fn add_flags(home: &Home, command: &str, flags: &mut Names) {
    let help = home.run(&format!("{command} -h")).exits(0).out;
    let own = flags.entry(format!("dohyo {command}").trim().to_owned()).or_default();
    for line in help.lines().filter(|line| line.starts_with("  -") || line.starts_with("      --")) {
        let usage = line.trim().split("  ").next().unwrap();
        let takes_value = if usage.contains('<') { " VALUE" } else { "" };
        let names = usage.split([',', ' ']).filter(|word| word.starts_with('-'));
        own.extend(names.map(|name| format!("{name}{takes_value}")));
    }
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = listed.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next());
    names.filter(|name| *name != "help").for_each(|name| add_flags(home, format!("{command} {name}").trim(), flags));
}

#[test]
fn released_commands_and_flags_remain() {
    let mut flags = Names::new();
    add_flags(&Home::with_settings(""), "", &mut flags);
    assert_nothing_is_lost("flags.json", &flags);
}

#[test]
fn released_routes_and_their_parameters_remain() {
    let description = &REPLIES.iter().find(|(name, _)| name == "/openapi.json").unwrap().1;
    let mut routes = Names::new();
    for (path, methods) in description["paths"].as_object().unwrap() {
        for (method, route) in methods.as_object().unwrap() {
            let names = routes.entry(format!("{} {path}", method.to_uppercase())).or_default();
            let parameters = route["parameters"].as_array().into_iter().flatten();
            names.extend(
                parameters.map(|it| format!("{} {}", it["in"].as_str().unwrap(), it["name"].as_str().unwrap())),
            );
            let body = route["requestBody"]["content"]["application/json"]["schema"]["$ref"].as_str();
            let fields = body.and_then(|body| description.pointer(&body[1..])?["properties"].as_object());
            names.extend(fields.into_iter().flatten().map(|(name, _)| format!("body {name}")));
        }
    }
    assert_nothing_is_lost("routes.json", &routes);
}

/// A null pins the field's name alone. A form's JSON schema belongs to the prompt, and is not pinned.
fn add_fields(path: String, value: &Value, fields: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Object(members) if !members.is_empty() && !path.ends_with(".schema") => {
            return members.iter().for_each(|(key, member)| add_fields(format!("{path}.{key}"), member, fields));
        }
        Value::Array(items) if !items.is_empty() => {
            return items.iter().for_each(|item| add_fields(format!("{path}[]"), item, fields));
        }
        Value::Bool(_) => " boolean",
        Value::Number(_) => " number",
        Value::String(_) => " string",
        _ => "",
    };
    fields.insert(path + kind);
}

#[test]
fn released_json_fields_remain_with_their_types() {
    let mut fields = Names::new();
    for (name, reply) in REPLIES.iter().filter(|(name, _)| name != "/openapi.json") {
        add_fields(String::new(), reply, fields.entry(name.clone()).or_default());
    }
    // A field that was null or empty may have gained a value.
    for names in fields.values_mut().filter(|_| new_release().is_none()) {
        let starts = |name: &String| -> Vec<String> {
            name.match_indices(['.', '[', ' ']).map(|(at, _)| name[..at].to_owned()).collect()
        };
        names.extend(names.iter().flat_map(starts).collect::<Vec<_>>());
    }
    assert_nothing_is_lost("fields.json", &fields);
}
