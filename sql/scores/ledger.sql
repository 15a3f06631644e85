{% macro scorings() %}
-- One row for each scoring, in the order in which they were last issued.
select
    scorings.scoring_id,
    scorings.month,
    scorings.version,
    cast(scorings.issued_at as varchar) as issued_at,
    scorings.subscribers as "rows",
    scorings.expected_leavers,
    scorings.is_retrospective,
    scorings.snapshot_fingerprint is distinct from snapshots.fingerprint
        or scorings.model_fingerprint is distinct from models.fingerprint as is_stale
from scorings
left join snapshots on scorings.month = snapshots.name
left join models on scorings.version = models.version
order by scorings.turn
{% endmacro %}

{% macro reissue(scoring_id) %}
-- Makes a scoring the one that was issued last.
update scorings
set turn = (select max(turn) + 1 from scorings)
where scoring_id = {{ scoring_id }}
{% endmacro %}

{% macro totals(scored) %}
-- One row: what a month's scores add up to.
select count(*) as subscribers, round(fsum(churn_probability), 6) as expected_leavers from {{ scored | identifier }}
{% endmacro %}
