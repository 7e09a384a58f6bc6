//! The source keeps the order that `docs/architecture.md` gives it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Each folder of `src/` may import only from those before it.
const LAYERS: &str = "error linalg kernel data factor solve model inference series validation io table formula saved plot";

/// The text of each module below `folder`, by its path such as `solve::wide::dual`.
fn modules(folder: &Path, parent: &str, found: &mut BTreeMap<String, String>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = format!("{parent}::{}", path.file_stem().unwrap().display());
        if path.is_dir() {
            modules(&path, &name, found);
        } else if !name.ends_with("::mod") && !name.ends_with("::tests") {
            found.insert(name, fs::read_to_string(path).unwrap());
        }
    }
}

/// Every path in a tree such as `a::{b, c::{d, e}}`.
fn paths(tree: &str) -> Vec<String> {
    let (mut prefixes, mut paths) = (vec![String::new()], Vec::new());
    for piece in tree.split_inclusive(['{', ',', '}']) {
        let path =
            prefixes.last().unwrap().clone() + piece.trim_end_matches(['{', ',', '}']).trim();
        match piece.chars().last() {
            Some('{') => prefixes.push(path.clone()),
            Some('}') => drop(prefixes.pop()),
            _ => {}
        }
        paths.push(path);
    }
    paths
}

/// The paths within the crate that a module imports, outside its tests.
fn imports(module: &str, text: &str) -> Vec<String> {
    let parent = module.rsplit_once("::").unwrap().0;
    (text.split("\nuse ").skip(1))
        .flat_map(|rest| paths(rest.split(';').next().unwrap()))
        .filter_map(|path| match path.split_once("::")? {
            ("crate", rest) => Some(format!("{}::", rest.replace("reading::", "io::"))),
            ("super", rest) => Some(format!("{parent}::{rest}::")),
            _ => None,
        })
        .collect()
}

#[test]
fn imports_run_one_way() {
    let (source, mut texts) = (
        Path::new(env!("CARGO_MANIFEST_DIR")).join("src"),
        BTreeMap::new(),
    );
    for layer in LAYERS.split(' ') {
        modules(&source.join(layer), layer, &mut texts);
    }
    let layer = |path: &str| {
        LAYERS
            .split(' ')
            .position(|it| path.split("::").next() == Some(it))
    };
    let mut needs = BTreeMap::new();
    for (module, text) in &texts {
        let paths = imports(module, text);
        for path in paths.iter().filter(|path| !path.starts_with("::")) {
            assert!(
                layer(path).is_some_and(|it| Some(it) <= layer(module)),
                "{module} imports {path}"
            );
        }
        let is_needed =
            |other: &&String| paths.iter().any(|it| it.starts_with(&format!("{other}::")));
        needs.insert(
            module,
            texts.keys().filter(is_needed).collect::<BTreeSet<_>>(),
        );
    }
    // Modules that need nothing go, again and again. What stays is in a circle, or needs one.
    while let Some(free) = needs
        .iter()
        .find(|(_, it)| it.is_empty())
        .map(|(&it, _)| it)
    {
        needs.remove(free);
        needs
            .values_mut()
            .for_each(|it| it.retain(|&other| other != free));
    }
    assert!(needs.is_empty(), "{needs:#?}");
}
