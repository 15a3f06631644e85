-- Format 2 holds files of outcomes that name stayers too.
create table outcome_files (
    month varchar not null,
    source varchar not null
);

create table given_outcomes (
    month varchar not null,
    subscriber_id varchar not null,
    churned boolean not null
);

insert into outcome_files select distinct month, 'leavers' from leaver_lists;
insert into given_outcomes select month, subscriber_id, true from leaver_lists;
drop table leaver_lists;

-- Held outcomes are derived again: a month from which nobody vanished no longer waits for confirmation.
update outcome_months set basis = '' where held is not null;
