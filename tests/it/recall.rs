//! A floor under the quality of search by words.
//!
//! A language model wrote these entries and queries, and chose which entries answer each query.
//! They guard against a change that makes ranking worse, and measure nothing about real projects:
//! docs/search.md has figures from data that people labelled.

use serde_json::json;

use crate::support::{Scratch, column};

const LIMIT: usize = 5;
/// Search reaches 0.933 and 0.873: two paraphrases share no word with their answer. The floors let
/// one more answer be missed.
const MIN_RECALL: f64 = 0.89;
const MIN_RECIPROCAL_RANK: f64 = 0.83;

/// The memories of an online shop's code base, by id.
const MEMORIES: [(u64, &str); 60] = [
    (1, "We use PostgreSQL 16 because we need row-level security"),
    (
        2,
        "Database migrations run before each deploy, and must be reversible",
    ),
    (
        3,
        "The connection pool holds 20 connections; set DB_POOL_SIZE to change it",
    ),
    (
        4,
        "Reports query the read replica, which lags by up to a minute",
    ),
    (
        5,
        "Never add an index to the orders table without CONCURRENTLY: it locks writes",
    ),
    (6, "Database backups are taken nightly and kept for 30 days"),
    (7, "Users sign in with a password or through Google"),
    (8, "Session cookies expire after 14 days without activity"),
    (
        9,
        "Passwords are hashed with argon2id in src/auth/hashing.ts",
    ),
    (
        10,
        "The authentication middleware must run before the rate limiter",
    ),
    (11, "Admins need a second factor to open the back office"),
    (
        12,
        "refreshAccessToken is not safe to call from two tabs at once",
    ),
    (
        13,
        "Stripe webhooks can arrive twice, so their handlers must be idempotent",
    ),
    (14, "Prices are stored as whole cents, never as floats"),
    (
        15,
        "VAT is rounded for each invoice line and not on the total",
    ),
    (16, "Refunds over 500 euros wait for a manager's approval"),
    (
        17,
        "src/billing/invoice-pdf.ts renders invoices with a headless browser",
    ),
    (
        18,
        "MAX_RETRY_COUNT limits how often a failed payment is tried again",
    ),
    (19, "The checkout test is flaky when the cache is cold"),
    (20, "Integration tests need Docker running"),
    (21, "Run a single test with pnpm vitest run -t and its name"),
    (22, "Snapshot tests fail outside the UTC time zone"),
    (
        23,
        "Test fixtures come from the factories in test/factories, not from SQL dumps",
    ),
    (
        24,
        "End-to-end tests use Playwright against the staging server",
    ),
    (25, "Use pnpm, not npm: the lock file is pnpm-lock.yaml"),
    (26, "The build needs Node 20.11.1 or later"),
    (
        27,
        "The TypeScript compiler runs out of memory unless the heap is raised to 4 GB",
    ),
    (28, "CI caches node_modules by the hash of the lock file"),
    (29, "ESLint forbids default exports everywhere but in pages"),
    (
        30,
        "The API client is generated from openapi.yaml; do not edit it by hand",
    ),
    (
        31,
        "Deploys to production go out on weekdays, and never on Friday afternoon",
    ),
    (
        32,
        "To roll back a release, redeploy the previous image tag",
    ),
    (
        33,
        "The staging database is reset every night from anonymised data",
    ),
    (
        34,
        "Kubernetes restarts a pod whose health check fails three times",
    ),
    (
        35,
        "Feature flags live in LaunchDarkly and are removed within a month",
    ),
    (
        36,
        "Terraform state is in an S3 bucket, with a lock in DynamoDB",
    ),
    (37, "Product pages are cached in Redis for five minutes"),
    (
        38,
        "Changing a price must invalidate the cached product page",
    ),
    (
        39,
        "The CDN ignores query strings, so static files carry a hash in their name",
    ),
    (
        40,
        "Product search is served by Meilisearch and reindexed every hour",
    ),
    (
        41,
        "The order list was slow because of an N+1 query on its line items",
    ),
    (
        42,
        "Uploaded images are resized to WebP by a background job",
    ),
    (
        43,
        "Background jobs run on BullMQ and are retried with exponential backoff",
    ),
    (
        44,
        "Emails go through Postmark; locally Mailpit catches them on port 8025",
    ),
    (
        45,
        "The stock count can go negative when two orders race for the last item",
    ),
    (46, "Abandoned carts are deleted after 60 days"),
    (
        47,
        "ECONNRESET from the shipping provider is harmless: the request is sent again",
    ),
    (48, "parseShippingAddress rejects post office boxes"),
    (
        49,
        "The public API allows 100 requests a minute for each key, then answers 429",
    ),
    (50, "List endpoints page by cursor and not by offset"),
    (51, "API errors follow RFC 9457 and carry a trace id"),
    (52, "CORS allows only the shop's own domains"),
    (
        53,
        "Logs are JSON, and must hold no email addresses or other personal data",
    ),
    (
        54,
        "Uncaught exceptions are reported to Sentry with the release number",
    ),
    (
        55,
        "The on-call engineer is paged when checkout errors pass 2 percent",
    ),
    (
        56,
        "Translations are in locales/, and German is the fallback language",
    ),
    (
        57,
        "All timestamps are stored in UTC and converted in the browser",
    ),
    (
        58,
        "The useCartTotal hook causes a hydration mismatch if it is called on the server",
    ),
    (
        59,
        "Pull requests are squashed, and need one approving review",
    ),
    (
        60,
        "Commit subjects are imperative and at most 60 characters long",
    ),
];

/// Each with the ids of the memories that answer it.
const QUERIES: [(&str, &[u64]); 30] = [
    // Questions
    ("how do I run one test", &[21]),
    ("why is the checkout test flaky", &[19]),
    ("when can we deploy to production", &[31]),
    ("how long are backups kept", &[6]),
    ("what do I need for the integration tests", &[20]),
    ("how are product pages cached", &[37, 38]),
    ("where do emails go locally", &[44]),
    ("rules for pull requests and commits", &[59, 60]),
    // Paraphrases
    ("undo a bad release", &[32]),
    ("duplicate webhook deliveries", &[13]),
    ("how is money stored", &[14]),
    ("API rate limit", &[49]),
    ("heap exhausted while compiling", &[27]),
    ("overselling the last item in stock", &[45]),
    ("which package manager", &[25]),
    ("login methods", &[7]),
    // Typos and word beginnings
    ("migratoins", &[2]),
    ("authentcation middlware", &[10]),
    ("kuberntes helth check", &[34]),
    ("postgres", &[1]),
    ("tranlsations", &[56]),
    // Identifiers, paths and phrases
    ("maxRetryCount", &[18]),
    ("db pool size", &[3]),
    ("refresh_access_token", &[12]),
    ("billing/invoice-pdf.ts", &[17]),
    ("shipping address parser", &[48]),
    ("Error: read ECONNRESET", &[47]),
    ("node 20.11", &[26]),
    ("cart total hydration", &[58]),
    ("\"read replica\"", &[4]),
];

#[test]
fn search_finds_most_answers_among_its_first_hits() {
    let scratch = Scratch::new();
    for (id, text) in MEMORIES {
        scratch.write(
            &format!("memories/{id}.md"),
            format!("---\nid: {id}\n---\n{text}"),
        );
    }
    let mut server = scratch.serve();
    let mut recall = 0.0;
    let mut reciprocal_rank = 0.0;
    for (query, answers) in QUERIES {
        let reply = server.ok("search_memory", json!({"query": query, "limit": LIMIT}));
        let mut ranks = Vec::new();
        for (rank, id) in (1..).zip(column(&reply["results"], "id")) {
            if answers.contains(&id.as_u64().unwrap()) {
                ranks.push(f64::from(rank));
            }
        }
        println!("{query}: {} answers, found at {ranks:?}", answers.len());
        recall += ranks.len() as f64 / answers.len() as f64;
        reciprocal_rank += ranks.first().map_or(0.0, |rank| 1.0 / rank);
    }
    let [recall, reciprocal_rank] = [recall, reciprocal_rank].map(|sum| sum / QUERIES.len() as f64);
    assert!(
        recall >= MIN_RECALL && reciprocal_rank >= MIN_RECIPROCAL_RANK,
        "recall@{LIMIT} is {recall:.3}, and the mean reciprocal rank {reciprocal_rank:.3}"
    );
}
