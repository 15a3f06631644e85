-- The tables of a new warehouse. A change here needs a step in migrations/.

-- One row: the format of this file.
create table warehouse_format (
    version integer not null
);

-- One row for each snapshot. Its subscribers are in the table that it names.
create table snapshots (
    name varchar not null,
    month varchar,
    "table" varchar not null,
    "rows" bigint not null,
    labelled bigint not null,
    churned bigint not null,
    has_ids boolean not null,
    fingerprint varchar not null,
    label_fingerprint varchar not null,
    label_column varchar,
    stored_columns struct(name varchar, type varchar, has_strays boolean) [] not null,
    notices varchar[] not null,  -- each a Message as JSON
    source varchar not null,
    loaded_at timestamp not null,  -- UTC
    load integer not null,
    stayer_labels varchar [] not null,
    is_from_logs boolean,  -- it is no extract, but all who were recently active
    is_from_subscriptions boolean  -- it is no extract, but all whom a subscription covered
);

-- One row for each load that changed a snapshot.
create table loads (
    load integer not null,
    snapshot varchar not null,
    action varchar not null,
    source varchar not null,
    "rows" bigint not null,
    labelled bigint not null,
    fingerprint varchar not null,
    loaded_at timestamp not null  -- UTC
);

-- One row for each log of events. Its events are in the table that it names, unless they stay on a cluster.
create table logs (
    name varchar not null,
    "table" varchar,
    stored_columns struct(name varchar, type varchar, has_strays boolean) [] not null,
    is_monthly boolean not null,  -- its rows name a month, and count as of its last day
    spans struct("first" timestamp, "last" timestamp) []  -- of each delivery whose events have times of day
);

-- One row for each day that a log covers, with or without events.
create table log_days (
    log varchar not null,
    day date not null,
    events bigint not null,
    fingerprint varchar not null
);

-- One row for each month of a log. The table that it names sums up each subscriber's events.
create table log_summaries (
    log varchar not null,
    month varchar not null,
    "table" varchar not null,
    basis varchar not null,
    sums varchar[] not null,  -- the numeric columns that have values
    kinds struct("column" varchar, "value" varchar, subscribers bigint) [] not null,
    has_means boolean  -- its table also has what a mean and a last value need
);

-- One row for each joined table. `summary` is a Join as JSON, which names the tables of its rows.
create table joins (
    name varchar not null,
    summary varchar not null
);

-- One row for each snapshot that has joined columns. The view that it names is read in place of `own_table`.
create table joined_snapshots (
    name varchar not null,
    own_table varchar not null,
    "table" varchar not null,
    fingerprint varchar not null,  -- the snapshot's own, a plus sign, and that of the joined columns
    stored_columns struct(name varchar, type varchar, has_strays boolean) [] not null
);

-- One row for each leaver who counts neither way: gone within the gap, or for an excluded reason.
create table set_aside (
    month varchar not null,
    subscriber_id varchar not null
);

-- One row for each subscriber of a snapshot whose outcome is known. `month` is the snapshot's name.
create table outcomes (
    month varchar not null,
    subscriber_id varchar not null,
    churned boolean not null
);

-- One row for each subscriber who is still in a month's snapshot, but is known to have left already.
create table known_leavers (
    month varchar not null,
    subscriber_id varchar not null,
    since varchar  -- the month by whose end they had gone
);

-- One row for each snapshot: where its outcomes came from, and what they add up to.
create table outcome_months (
    month varchar not null,
    source varchar,  -- null while nothing tells who left
    is_own_label boolean not null,
    subscribers bigint not null,  -- without the known leavers
    known bigint not null,
    churned bigint not null,
    awaiting_confirmation varchar,  -- a Message as JSON: why they are not in `outcomes` yet
    notes varchar[] not null,  -- each a Message as JSON
    fingerprint varchar not null,  -- of the outcomes and known leavers
    basis varchar not null,  -- of all that they were derived from
    horizon integer
);

-- One row for each month for which a file of outcomes was given.
create table outcome_files (
    month varchar not null,
    source varchar not null,  -- leavers: whoever it does not name stayed. file: they are unknown
    horizon integer  -- that it was given for
);

-- One row for each id of those files, as it was given.
create table given_outcomes (
    month varchar not null,
    subscriber_id varchar not null,
    churned boolean not null,
    reason varchar
);

-- One row for each model version: a copy of the registered document, so that reading needs no registry.
create table models (
    version varchar not null,
    fingerprint varchar not null,
    trained_at timestamp not null,  -- UTC
    sources varchar not null,  -- JSON: the months that it learnt from, as they were then
    decision varchar,  -- JSON: whether it was promoted, and why
    document varchar not null
);

-- One row for each custom model that was trained in this workspace. No other pickle is ever loaded.
create table estimator_checksums (
    checksum varchar not null,  -- the SHA-256 of the pickle that MLflow stores
    name varchar not null
);

-- One row for each attribute of each model version.
create table gain_tables (
    version varchar not null,
    attribute varchar not null,
    entropy double,
    conditional_entropy double,
    gain double,
    split_info double,
    gain_ratio double,
    threshold double,
    known_share double
);

-- One row for each time that a month's content was scored by a model version.
create table scorings (
    scoring_id integer not null,
    month varchar not null,
    version varchar not null,
    snapshot_fingerprint varchar not null,
    model_fingerprint varchar not null,
    issued_at timestamp not null,  -- UTC
    turn integer not null,  -- rises whenever scores are issued, even the same ones again
    subscribers bigint not null,
    expected_leavers double not null,
    is_retrospective boolean not null,
    reads varchar,  -- JSON: fingerprints of the logs and earlier months that it read
    condition varchar,  -- of eligibility
    eligible bigint,
    expected_low bigint,
    expected_high bigint,
    left_already bigint  -- of the eligible; the forecast is not about them
);

-- One row for each subscriber of each scoring. Rows are never changed or removed.
create table scores (
    scoring_id integer not null,
    subscriber_id varchar not null,
    churn_probability double not null,
    rank bigint not null,
    rule_id integer not null,
    seen_in_training boolean not null,
    was_known boolean not null,  -- the outcome had arrived before the score
    is_eligible boolean,  -- null without a condition
    member_probabilities double[] not null  -- in the order of the members of the model that scored
);

-- One row for each scoring whose outcomes have arrived.
create table realised (
    scoring_id integer not null,
    basis varchar not null,  -- of the outcomes and contacts that it was measured on
    evaluation varchar not null,  -- JSON
    known bigint,  -- the eligible whose outcome is known, and the leavers among them, as counted
    leavers bigint
);

-- One row for each attribute of each scored month, and one for the score, against the model that scored last.
create table drift (
    month varchar not null,
    version varchar not null,
    "column" varchar not null,
    is_score boolean not null,
    psi double not null,
    missing_before double not null,
    missing_now double not null,
    new_categories bigint not null,
    new_share double not null,
    message varchar,  -- a Message as JSON, if the drift deserves a warning
    shift varchar  -- JSON: the values before and after
);

-- One row for each month with a target list. `summary` is a Campaign as JSON.
create table campaigns (
    month varchar not null,
    fingerprint varchar not null,
    summary varchar not null
);

-- One row for each subscriber selected in a month: a target, or a member of the control group.
-- A block is a run of targets, with the member of the control group who stands for them.
create table selections (
    month varchar not null,
    subscriber_id varchar not null,
    position bigint not null,
    block bigint not null,
    is_control boolean not null,
    churn_probability double not null,
    votes integer not null,
    is_consensus boolean not null,
    value double,
    expected_profit double,
    reason_1 varchar,
    reason_2 varchar,
    reason_3 varchar,
    rule varchar,
    offer varchar,  -- a control's is the one that they would have got
    offer_chance double,  -- of that offer, once selected
    control_chance double,
    lane varchar,  -- ranked, explored, retested, or advised by the uplift model
    budget_group varchar,
    expected_effect double,
    is_withdrawn boolean,  -- a target who joined the do-not-contact list after the list was frozen
    attribute_1 varchar,  -- the attribute that reason_1 is about; null in a list of an earlier release
    attribute_2 varchar,
    attribute_3 varchar
);

-- One row for each subscriber whose side in a month's campaign is settled, whatever list is made later.
create table draws (
    month varchar not null,
    subscriber_id varchar not null,
    is_control boolean not null
);

-- One row for each subscriber who is not on a month's list, unless their score or outcome says why.
create table unlisted (
    month varchar not null,
    subscriber_id varchar not null,
    cause varchar not null,
    budget_group varchar not null,
    own double,  -- for those below the cut: their risk, profit or effect
    cut double  -- the lowest that was selected
);

-- One row for each month whose target list was sent to another database. Such a list counts as used.
create table delivered_lists (
    month varchar not null,
    delivered_at timestamp not null  -- UTC, of the first delivery
);

-- One row for each subscriber who was really contacted in a month.
create table contacts (
    month varchar not null,
    subscriber_id varchar not null,
    offer varchar,  -- as it was really made
    accepted boolean,
    cost double
);

-- One row for each past randomised campaign. `summary` is a Trial as JSON, which names the tables of its cases.
create table trials (
    name varchar not null,
    summary varchar not null
);

-- One row for each source of an uplift tree. The highest `position` is the newest.
create table uplift_models (
    source varchar not null,
    position integer not null,
    document varchar not null
);

-- One row, if the snapshots are made from a table of subscriptions: the export that was loaded last.
create table subscription_export (
    definition varchar not null,
    through date not null
);

-- One row for each unbroken stretch in which someone was a customer, by that export.
create table subscription_spells (
    subscriber_id varchar not null,
    start date not null,
    gone date,  -- the first day on which they were no customer; null while they are one
    reason varchar
);

-- One row for each stretch of month ends at which a customer had the same monthly revenue, by that export.
-- Months are counted from year 0. The table `subscription_first_periods` has each customer's first period.
create table subscription_revenue (
    subscriber_id varchar not null,
    first_month integer not null,
    last_month integer,
    revenue double
);

-- One row for each month with a forecast of lifetimes. `summary` is a Forecast as JSON.
create table lifetime_forecasts (
    month varchar not null,
    summary varchar not null
);

-- One row for each subscriber of each such forecast.
create table lifetimes (
    month varchar not null,
    subscriber_id varchar not null,
    p_stay_3 double not null,
    p_stay_6 double not null,
    p_stay_12 double not null,
    expected_months double not null,
    lifetime_value double,
    months_if_kept double not null  -- discounted, for someone who does not leave within the horizon
);

-- One row once somebody has been erased: the key of the hashes in `erased_subscribers`.
create table erasure_key (
    key varchar not null
);

-- One row for each erased subscriber. Later files are loaded without them.
create table erased_subscribers (
    keyed_hash varchar not null  -- the SHA-256 of the key and the id
);

-- One row for each aggregate that would have changed because subscribers' rows were removed.
create table published_results (
    name varchar not null,
    key varchar not null,
    remaining varchar not null,  -- a digest of what the remaining rows give
    published varchar not null  -- JSON: what all rows gave
);

-- One row for each kind of stay in a cohort whose subscribers were removed. Months are counted from year 0.
create table removed_stays (
    joined integer,
    "first" integer,
    "last" integer,
    has_left boolean not null,
    subscribers bigint not null,
    is_erased boolean not null
);

-- One row once old months have been dropped. Their records stay, and their tables are empty.
create table retention (
    first_month varchar not null,  -- the oldest month whose rows are kept
    is_compacted boolean not null  -- the file has been rewritten without the dropped rows
);

-- One row for each subscriber of a kept month who was in a dropped month too: what their cohort needs of it.
create table earlier_stays (
    subscriber_id varchar not null,
    joined integer,
    "first" integer not null,
    left_in integer  -- null unless the stay ended with a dropped month
);

-- One row for each folder on a Spark cluster that holds rows of a table. That table is empty here.
create table cluster_partitions (
    table_name varchar not null,
    key varchar not null,  -- JSON: the values that its rows share, such as their month
    path varchar not null  -- relative if it lies inside the workspace
);
