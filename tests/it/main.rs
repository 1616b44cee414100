//! Tests of the built binary, as one program: each more would be linked anew.

#![allow(
    clippy::unwrap_used,
    reason = "in a test's helpers too, a failure should stop it"
)]

mod acp;
mod agentapi;
mod anchors;
mod atlas;
mod batches;
mod briefing;
mod cancellation;
mod care;
mod check;
mod check_entries;
mod commands;
mod config;
mod cursors;
mod diff;
mod disputes;
mod doctor;
mod documents;
mod dropped_notes;
mod durability;
mod examples;
mod file_names;
mod flags;
mod format_1;
mod git;
mod gotcha;
mod greeting;
mod guards;
mod hidden_characters;
mod history;
mod hook;
mod hooks;
mod http;
mod import;
mod import_again;
mod import_limits;
mod import_notes;
mod import_records;
mod index;
mod init;
mod init_clients;
mod installation;
mod instances;
mod left_out;
#[cfg(unix)]
mod local_days;
#[cfg(unix)]
mod manual;
mod memories;
mod merging;
mod notepad;
mod plugin;
mod private_folder;
mod project_memory;
mod protocol;
mod real_files;
mod reasoning;
mod recall;
mod recalled_text;
mod relevance;
mod reload;
mod reports;
mod review;
mod safety;
mod search;
#[cfg(feature = "semantic")]
mod semantic;
mod simulation;
mod snapshots;
mod state;
mod subagents;
mod support;
mod trust;
mod ui;
mod unasked;
