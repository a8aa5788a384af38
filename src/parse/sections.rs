//! The format that the vocabulary files share.

/// Each line of a data file, with the name of the `[section]` that it is in.
pub fn sections(data: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let mut section = "";
    let lines = data.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.filter_map(move |line| {
        let header = line.strip_circumfix('[', ']');
        section = header.unwrap_or(section);
        header.is_none().then_some((section, line))
    })
}

/// The phrases on one line of a data file.
pub fn phrases(line: &str) -> impl Iterator<Item = &str> {
    line.split(',').map(str::trim_ascii).filter(|phrase| !phrase.is_empty())
}
