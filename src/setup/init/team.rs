//! What `--team` adds for a store that is committed and reviewed.

use std::path::Path;

use serde_json::Value;

use super::merge_driver::add_attributes;
use super::project_file::ProjectFile;
use super::store_files::write;
use super::{Init, SetupChange};
use crate::config;
use crate::format::Source;
use crate::format::source::Splice;
use crate::git::Git;
use crate::model::Result;
use crate::store::FOLDER;

const SHARING_KEY: &str = "workingMemory";
const COLLAPSED: &str = "\
# Collapsed in pull requests on GitHub, and in merge requests on GitLab.
journal/** linguist-generated gitlab-generated
";
const WORKFLOW: &str = include_str!("../../../templates/team/github.yml");

pub fn prepare_for_team(init: &mut Init) {
    if !init.options.team {
        return;
    }
    keep_working_memory_local(init);
    add_attributes(
        init,
        "linguist-generated",
        COLLAPSED,
        "journal collapsed in reviews",
    );
    let way = Git::at(init.root()).way_from_top().unwrap_or_default();
    init.record(hide_from_prettier(init, ""));
    if !way.is_empty() {
        init.record(hide_from_prettier(init, &way));
    }
    let workflow = add_workflow(init, &way);
    if matches!(workflow, Ok(Some(_))) {
        init.report.warnings.push(
            "The workflow fails until you set the repository variable AGI_MCP_GIT_URL \
             to the git repository to install agi-mcp from."
                .into(),
        );
    }
    init.record(workflow);
}

fn keep_working_memory_local(init: &mut Init) {
    write(init, config::FILE, |txn| {
        let mut settings = txn.json(config::FILE)?.unwrap_or_default();
        if settings
            .get(SHARING_KEY)
            .is_some_and(|value| !value.is_null())
        {
            return Ok(Vec::new());
        }
        settings.insert(SHARING_KEY.into(), config::Sharing::Local.name().into());
        txn.set_json(config::FILE, &settings)?;
        Ok(vec![SHARING_KEY])
    });
}

/// Prettier rewrites Markdown text, and reads only the ignore file of the folder that it runs in.
fn hide_from_prettier(init: &Init, way: &str) -> Result<Option<SetupChange>> {
    let file = ProjectFile::read(above(init, way), ".prettierignore")?;
    let (source, store) = (file.parse(Ok)?, format!("{way}{FOLDER}"));
    let names_store = |line: &str| {
        let pattern = line
            .trim()
            .trim_start_matches(['!', '/', '*'])
            .trim_end_matches(['/', '*']);
        pattern == store || pattern == FOLDER
    };
    if !file.exists() || source.text.lines().any(names_store) {
        return Ok(None);
    }
    let gap = if source.text.is_empty() || source.text.ends_with('\n') {
        ""
    } else {
        "\n"
    };
    let edited = source.spliced(vec![Splice::insert(
        source.text.len(),
        format!("{gap}{store}/\n"),
    )]);
    replace_above(init, way, file, &edited, "the store")
}

/// GitHub reads workflows only at the top of the repository, where each project needs its own.
fn add_workflow(init: &Init, way: &str) -> Result<Option<SetupChange>> {
    let suffix: String = way
        .split_terminator('/')
        .map(|name| format!("-{name}"))
        .collect();
    let path = format!(".github/workflows/agi-mcp{suffix}.yml");
    let file = ProjectFile::read(above(init, way), &path)?;
    if file.exists() {
        return Ok(None);
    }
    let folder = Value::from(way.strip_suffix('/').unwrap_or(".")).to_string();
    let text = Source::new(WORKFLOW.replace("PROJECT_FOLDER", &folder));
    replace_above(init, way, file, &text, "runs `agi-mcp check`")
}

/// The folder from which `way` leads to the project.
fn above<'a>(init: &'a Init, way: &str) -> &'a Path {
    init.root()
        .ancestors()
        .nth(way.matches('/').count())
        .unwrap_or(init.root())
}

fn replace_above(
    init: &Init,
    way: &str,
    file: ProjectFile,
    edited: &Source,
    what: &str,
) -> Result<Option<SetupChange>> {
    let change = init.replace(file, edited, what.into())?;
    Ok(Some(SetupChange {
        path: "../".repeat(way.matches('/').count()) + &change.path,
        ..change
    }))
}
