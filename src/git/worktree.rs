//! What is being changed in the working tree.

use super::Git;

impl Git<'_> {
    /// The tracked files that differ from `HEAD`, staged or not, apart from those in `except`.
    pub fn modified(&self, except: &str) -> Option<Vec<String>> {
        let checkout = self.checkout()?;
        let way = self.folder.strip_prefix(checkout).ok()?;
        let (overrides, except) = (self.without_filters()?, format!(":(exclude){except}"));
        let status = [
            "--no-literal-pathspecs",
            "status",
            "--porcelain",
            "-z",
            "--no-renames",
        ];
        let only = [
            "--untracked-files=no",
            "--ignore-submodules=all",
            "--",
            ".",
            &except,
        ];
        let args = Vec::from_iter(
            overrides
                .iter()
                .map(String::as_str)
                .chain(status)
                .chain(only),
        );
        let listed = self.bounded_text(&args)?;
        // Git gives them from the top of the checkout.
        let below = |line: &str| {
            Some(
                line.get(3..)?
                    .splitn(way.iter().count() + 1, '/')
                    .last()?
                    .into(),
            )
        };
        Some(listed.split('\0').filter_map(below).collect())
    }

    /// To compare a file, git pipes it through its filter, which is a command. No flag stops that,
    /// so these options empty each filter by name. `None` if one cannot be emptied.
    fn without_filters(&self) -> Option<Vec<String>> {
        let keys = self.bounded_text(&["config", "--list", "--name-only", "-z"])?;
        let filters = keys.split('\0').filter(|key| key.starts_with("filter."));
        let is_nameable = |key: &str| !key.contains(['=', char::REPLACEMENT_CHARACTER]);
        let options = filters.map(|key| is_nameable(key).then(|| ["-c".into(), format!("{key}=")]));
        Some(options.collect::<Option<Vec<_>>>()?.concat())
    }
}
