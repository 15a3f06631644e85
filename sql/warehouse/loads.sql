{% macro summary(sources, table) %}
-- One row: a snapshot's counts, and digests that do not depend on the order of rows or columns.
select
    count(*) as "rows",
    count(label) as labelled,
    count(*) filter (label = 1) as churned,
    md5({{ sources | sort | join(",") | literal }} || sum(hash({{ (["id"] + sources | sort) | join(", ") }}))) as fingerprint,
    md5(coalesce(sum(hash(id, label)) filter (label is not null), 0)::varchar) as label_fingerprint
from {{ table | identifier }}
{% endmacro %}

{% macro record(name, action) %}
-- One row in the ledger.
insert into loads by name
select load, name as snapshot, {{ action | literal }} as action, source, "rows", labelled, fingerprint, loaded_at
from snapshots
where name = {{ name | literal }}
{% endmacro %}
