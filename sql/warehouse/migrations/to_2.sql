-- Format 2 holds files of outcomes that name stayers too.
create table outcome_files (
    month varchar not null,
    source varchar not null,
    horizon integer
);

create table given_outcomes (
    month varchar not null,
    subscriber_id varchar not null,
    churned boolean not null,
    reason varchar
);

insert into outcome_files select distinct month, 'leavers', null from leaver_lists;
insert into given_outcomes select month, subscriber_id, true, null from leaver_lists;
drop table leaver_lists;

-- The next run derives the outcomes again, and so fills these in. What was confirmed stays confirmed.
alter table known_leavers add column since varchar;
alter table outcome_months add column horizon integer;
update outcome_months set basis = '', notes = [];

-- Format 1 drew its control groups by rank, so both sides of each draw are kept.
create table draws (
    month varchar not null,
    subscriber_id varchar not null,
    is_control boolean not null
);

insert into draws select month, subscriber_id, is_control from selections;

-- Logs of events, eligibility, and leavers who count neither way.
create table logs (
    name varchar not null,
    "table" varchar,
    stored_columns struct(name varchar, type varchar, has_strays boolean) [] not null,
    is_monthly boolean not null
);

create table log_days (
    log varchar not null,
    day date not null,
    events bigint not null,
    fingerprint varchar not null
);

create table log_summaries (
    log varchar not null,
    month varchar not null,
    "table" varchar not null,
    basis varchar not null,
    sums varchar[] not null,
    kinds struct("column" varchar, "value" varchar, subscribers bigint) [] not null
);

create table set_aside (
    month varchar not null,
    subscriber_id varchar not null
);

alter table snapshots add column is_from_logs boolean;
alter table scorings add column reads varchar;
alter table scorings add column condition varchar;
alter table scorings add column eligible bigint;
alter table scores add column is_eligible boolean;
alter table realised add column known bigint;
alter table realised add column leavers bigint;

-- Offers. The campaigns of format 1 have one, with no name.
alter table selections add column offer varchar;
alter table selections add column offer_chance double;
alter table selections add column control_chance double;
alter table selections add column lane varchar;
alter table selections add column budget_group varchar;
alter table selections add column expected_effect double;
alter table contacts add column offer varchar;
alter table contacts add column accepted boolean;
alter table contacts add column cost double;

-- Ranges of expected leavers, and the values behind drift.
alter table scorings add column expected_low bigint;
alter table scorings add column expected_high bigint;
alter table drift add column shift varchar;

-- Past trials, and uplift trees.
create table trials (
    name varchar not null,
    summary varchar not null
);

create table uplift_models (
    source varchar not null,
    position integer not null,
    document varchar not null
);
