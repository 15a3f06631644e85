{% macro hashed_rows(sources, select) %}
-- One row for each converted row of a batch, with its term of the snapshot's fingerprint (see warehouse/loads.summary).
select *, hash({{ (["id"] + sources | sort) | join(", ") }})::decimal(20, 0) as row_hash
from ({{ select }})
{% endmacro %}

{% macro month_summaries(sources, table) %}
-- One row for each month that was read: its fingerprints, and the faults of its ids.
select
    snapshot,
    md5({{ sources | sort | join(",") | literal }} || cast(sum(row_hash) as varchar)) as fingerprint,
    md5(cast(sum(cast(hash(id, label) as decimal(20, 0))) as varchar)) as label_fingerprint,
    count(*) - count(id) as blank,
    count(id) - count(distinct id) as repeated
from {{ table | identifier }}
group by snapshot
{% endmacro %}
