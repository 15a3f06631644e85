-- The next run derives the outcomes again, by today's rules. What was confirmed stays confirmed.
update outcome_months set basis = '';

-- The next run sums up the months of each log again, with what a mean and a last value need.
alter table logs add column spans struct("first" timestamp, "last" timestamp) [];
alter table log_summaries add column has_means boolean;

-- One row for each subscriber who is not on a month's list, unless their score or outcome says why.
create table unlisted (
    month varchar not null,
    subscriber_id varchar not null,
    cause varchar not null,
    budget_group varchar not null,
    own double,  -- for those below the cut: their risk, profit or effect
    cut double  -- the lowest that was selected
);

-- Earlier releases kept no record of what they delivered.
create table delivered_lists (
    month varchar not null,
    delivered_at timestamp not null  -- UTC, of the first delivery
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

-- A frozen list still gives way to the do-not-contact list.
alter table selections add column is_withdrawn boolean;

-- A list can be filtered by the attributes that its reasons are about.
alter table selections add column attribute_1 varchar;
alter table selections add column attribute_2 varchar;
alter table selections add column attribute_3 varchar;

-- Earlier scorings keep the rates that they were issued with.
alter table scorings add column left_already bigint;

-- Warnings are now messages with a key and values. Earlier ones keep their English text.
{% macro as_message(text) %}json_object('key', 'text', 'values', json_object('text', {{ text }})){% endmacro %}
update campaigns set summary = json_merge_patch(summary, json_object('notes', list_transform(
    json_extract_string(summary, '$.notes[*]'), lambda note: {{ as_message("note") }}
)));

update outcome_months set held = {{ as_message("held") }} where held is not null;
alter table outcome_months rename column held to awaiting_confirmation;

update drift set warning = {{ as_message("warning") }} where warning is not null;
alter table drift rename column warning to message;

alter table snapshots alter column notices type varchar[]
using list_transform(notices, lambda notice: {{ as_message("notice.text") }}::varchar);

-- The members' probabilities become one list, so that a new member needs no new column.
alter table scores rename to scores_with_columns;

create table scores (
    scoring_id integer not null,
    subscriber_id varchar not null,
    churn_probability double not null,
    rank bigint not null,
    rule_id integer not null,
    seen_in_training boolean not null,
    was_known boolean not null,
    is_eligible boolean,
    member_probabilities double[] not null
);

insert into scores by name
select
    * exclude (p_c45, p_cart, p_forest, p_gbm),
    case when p_gbm is null then [p_c45] else [p_c45, p_cart, p_forest, p_gbm] end as member_probabilities
from scores_with_columns;

drop table scores_with_columns;

-- One row for each custom model that was trained in this workspace. No other pickle is ever loaded.
create table estimator_checksums (
    checksum varchar not null,  -- the SHA-256 of the pickle that MLflow stores
    name varchar not null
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

alter table snapshots add column is_from_subscriptions boolean;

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
