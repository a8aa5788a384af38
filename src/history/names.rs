//! The ways in which people write a symbol's name.

/// `typed` with dots between its parts and no call brackets: `Cache.get` for `Cache::get()`.
pub fn normalise(typed: &str) -> String {
    let name = typed.trim().trim_matches('`').trim_end_matches("()");
    name.replace("::", ".")
        .replace([':', '/'], ".")
        .replace(".#", "\0")
        .replace('#', ".")
        .replace('\0', ".#")
}

/// Whether the normalised name `typed` can mean the symbol `name` in `file`. It is the end of the
/// qualified name, or all of that after the end of the file's path, module or package.
pub fn is_called(file: &str, name: &str, typed: &str) -> bool {
    let ends_with = |whole: &str, end: &str| {
        whole.strip_suffix(end).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    };
    if ends_with(name, typed) {
        return true;
    }
    let Some(place) = typed.strip_suffix(name).and_then(|place| place.strip_suffix('.')) else {
        return false;
    };
    let module = file.rsplit_once('.').map_or(file, |(module, _)| module);
    let package = file.rsplit_once('/').map_or("", |(package, _)| package);
    [file, module, package].iter().any(|path| ends_with(&path.replace('/', "."), place))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_may_be_bare_or_qualified_by_scope_module_or_file() {
        let means = |typed| is_called("app/tokens.py", "Store.refresh", &normalise(typed));
        for typed in [
            "refresh()",
            "Store::refresh",
            "Store#refresh",
            "app.tokens.Store.refresh",
            "app/tokens.py:Store.refresh",
        ] {
            assert!(means(typed), "{typed}");
        }
        for typed in ["fresh", "Store", "Cache.refresh", "other.Store.refresh"] {
            assert!(!means(typed), "{typed}");
        }
    }
}
