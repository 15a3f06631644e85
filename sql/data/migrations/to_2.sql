-- Format 2 holds files of outcomes that name stayers too.
create table outcome_files (
    month varchar not null,
    source varchar not null,
    horizon integer
);

create table given_outcomes (
    month varchar not null,
    subscriber_id varchar not null,
    churned boolean not null
);

insert into outcome_files select distinct month, 'leavers', null from leaver_lists;
insert into given_outcomes select month, subscriber_id, true from leaver_lists;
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
