//! What `--team` adds for a store that is committed and reviewed.
//!
//! A `prefix` is the path from some folder down to the project, as `git rev-parse --show-prefix`
//! prints it: `apps/web/`, or empty for the project's own folder.

use serde_json::Value;

use super::attributes;
use super::context::InitContext;
use super::project_file::ProjectFile;
use super::report::SetupChange;
use crate::format::Source;
use crate::format::source::Splice;
use crate::git::Git;
use crate::model::Result;
use crate::team::repository::StoreRepository;
use crate::{config, store};

const SHARING_KEY: &str = "workingMemory";
const COLLAPSE_JOURNAL: &str = "\
# Collapsed in pull requests on GitHub, and in merge requests on GitLab.
journal/** linguist-generated gitlab-generated
";
const WORKFLOW: &str = include_str!("../../../templates/team/github.yml");
const CHECKOUT_OPTION: &str = "fetch-depth: 0";
const WITH_SUBMODULES: &str = "\n          submodules: true";

pub fn prepare(init: &mut InitContext) {
    keep_working_memory_local(init);
    let what = "journal collapsed in reviews";
    attributes::add(init, "linguist-generated", COLLAPSE_JOURNAL, what);

    // Prettier reads only the ignore file of the folder that it runs in.
    let repo_prefix = Git::at(init.root()).path_from_top().unwrap_or_default();
    let in_project = hide_from_prettier(init, "");
    init.report.record(in_project);
    if !repo_prefix.is_empty() {
        let in_repo = hide_from_prettier(init, &repo_prefix);
        init.report.record(in_repo);
    }

    let workflow = add_workflow(init, &repo_prefix);
    if matches!(workflow, Ok(Some(_))) {
        init.report.warn(
            "The workflow fails until you set the repository variable AGI_MCP_GIT_URL \
             to the git repository to install agi-mcp from.",
        );
    }
    init.report.record(workflow);
}

fn keep_working_memory_local(init: &mut InitContext) {
    init.edit_store_file(config::FILE, |txn| {
        let mut settings = txn.json(config::FILE)?.unwrap_or_default();
        let is_set = settings
            .get(SHARING_KEY)
            .is_some_and(|value| !value.is_null());
        if is_set {
            return Ok(Vec::new());
        }
        settings.insert(SHARING_KEY.into(), config::Sharing::Local.name().into());
        txn.set_json(config::FILE, &settings)?;
        Ok(vec![SHARING_KEY])
    });
}

/// Adds the store to `.prettierignore`, if there is one, since Prettier rewrites Markdown text.
fn hide_from_prettier(init: &InitContext, prefix: &str) -> Result<Option<SetupChange>> {
    let file = read_above(init, prefix, ".prettierignore")?;
    let source = file.source()?;
    let text = &source.text;
    let store_path = format!("{prefix}{}", store::FOLDER);
    if !file.exists() || text.lines().any(|line| names_store(line, &store_path)) {
        return Ok(None);
    }
    let gap = if text.is_empty() || text.ends_with('\n') {
        ""
    } else {
        "\n"
    };
    let new_line = format!("{gap}{store_path}/\n");
    let edited = source.spliced(vec![Splice::insert(text.len(), new_line)]);
    write_above(init, prefix, file, &edited, "the store").map(Some)
}

/// Returns whether a line of an ignore file is about the store, be it to ignore it or not.
fn names_store(line: &str, store_path: &str) -> bool {
    let pattern = line
        .trim()
        .trim_start_matches(['!', '/', '*'])
        .trim_end_matches(['/', '*']);
    pattern == store_path || pattern == store::FOLDER
}

/// Adds a workflow that runs `agi-mcp check`.
///
/// GitHub reads workflows only at the top of the repository, where each project needs its own.
fn add_workflow(init: &InitContext, prefix: &str) -> Result<Option<SetupChange>> {
    let suffix: String = prefix
        .split_terminator('/')
        .map(|name| format!("-{name}"))
        .collect();
    let path = format!(".github/workflows/agi-mcp{suffix}.yml");
    let file = read_above(init, prefix, &path)?;
    if file.exists() {
        return Ok(None);
    }
    let quoted_folder = Value::from(prefix.strip_suffix('/').unwrap_or(".")).to_string();
    let mut workflow = WORKFLOW.replace("PROJECT_FOLDER", &quoted_folder);
    if StoreRepository::of(init.call).is_stores_own() {
        workflow = workflow.replace(
            CHECKOUT_OPTION,
            &format!("{CHECKOUT_OPTION}{WITH_SUBMODULES}"),
        );
    }
    let workflow = Source::new(workflow);
    write_above(init, prefix, file, &workflow, "runs `agi-mcp check`").map(Some)
}

/// Reads `path` in the folder from which `prefix` leads to the project.
fn read_above(init: &InitContext, prefix: &str, path: &str) -> Result<ProjectFile> {
    let root = init.root();
    let folder = root.ancestors().nth(depth(prefix)).unwrap_or(root);
    ProjectFile::read(folder, path)
}

/// Writes a file from [`read_above`], and reports its path as seen from the project.
fn write_above(
    init: &InitContext,
    prefix: &str,
    file: ProjectFile,
    edited: &Source,
    what: &str,
) -> Result<SetupChange> {
    let mut change = init.write_project_file(file, edited, what)?;
    change.path.insert_str(0, &"../".repeat(depth(prefix)));
    Ok(change)
}

fn depth(prefix: &str) -> usize {
    prefix.matches('/').count()
}
