-- Adds a scoring, with one row for each subscriber.
insert into scores by name
{% include "scores/score_rows.sql" %};

insert into scorings by name
select
    {{ scoring_id }} as scoring_id,
    {{ snapshot.name | literal }} as month,
    {{ version | literal }} as version,
    {{ snapshot.fingerprint | literal }} as snapshot_fingerprint,
    {{ model_fingerprint | literal }} as model_fingerprint,
    {{ issued_at | string | literal }} as issued_at,
    (select coalesce(max(turn), 0) + 1 from scorings) as turn,
    count(*) as subscribers,
    round(fsum(churn_probability), 6) as expected_leavers,
    {{ is_retrospective | literal }} as is_retrospective
from {{ scored | identifier }};
