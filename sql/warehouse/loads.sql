{% macro store_part(is_first, table, select) %}
-- One row stored for each subscriber of a part.
{% if is_first %}
create table {{ table | identifier }} as
{% else %}
insert into {{ table | identifier }} by name
{% endif %}
{{ select }}
{% endmacro %}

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

{% macro label_changes(stored, arrived) %}
-- One row: how the labels of a new copy of a snapshot differ from the stored ones.
select
    count(*) filter (stored.label is null and arrived.label is not null) as added,
    count(*) filter (stored.label is not null and arrived.label is null) as removed,
    count(*) filter (stored.label <> arrived.label) as changed
from {{ stored | identifier }} as stored
inner join {{ arrived | identifier }} as arrived using (id)
{% endmacro %}

{% macro keep_labels(arrived, stored) %}
-- One row changed for each label that the stored snapshot has and its new copy lacks.
update {{ arrived | identifier }} as arrived
set label = stored.label
from {{ stored | identifier }} as stored
where stored.id = arrived.id and arrived.label is null and stored.label is not null
{% endmacro %}

{% macro record(name, action) %}
-- One row in the ledger.
insert into loads by name
select load, name as snapshot, {{ action | literal }} as action, source, "rows", labelled, fingerprint, loaded_at
from snapshots
where name = {{ name | literal }}
{% endmacro %}
