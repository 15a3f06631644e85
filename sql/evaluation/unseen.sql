{% macro outside_test_set(snapshot, units) %}
-- One row for each subscriber of a month whom a split puts into the training set or the validation set.
{% from "models/fold.sql" import fold %}
select {{ snapshot.name | literal }} as snapshot, id
from {{ (units or snapshot.table) | identifier }}
where {{ fold("unit" if units else "id") }} <> 'test'
{% endmacro %}

{% macro equal_rows(subscribers, learnt, columns) %}
-- One row for each subscriber who is equal in these columns to a row that was learnt from. With no column, all are.
{% set sources = columns | map(attribute="source") | join(", ") %}
select snapshot, id
from {{ subscribers | identifier }}
{% if columns %}
where hash({{ sources }}) in (select hash({{ sources }}) from {{ learnt | identifier }})
{% endif %}
{% endmacro %}

{% macro without(cases, seen) %}
-- One row for each case that is in none of the tables `seen`.
select cases.*
from {{ cases | identifier }} as cases
{% for table in seen %}
anti join {{ table | identifier }} as seen_{{ loop.index }}
    on cases.snapshot = seen_{{ loop.index }}.snapshot and cases.id = seen_{{ loop.index }}.id
{% endfor %}
{% endmacro %}
