{% macro outside_test_set(snapshot, units) %}
-- One row for each subscriber of a month whom a split puts into the training set or the validation set.
{% from "models/split.sql" import set_of %}
select {{ snapshot.name | literal }} as snapshot, id
from {{ (units or snapshot.table) | identifier }}
where {{ set_of("unit" if units else "id") }} <> 'test'
{% endmacro %}

{% macro equal_rows(table, seen, columns) %}
-- One row for each subscriber who is equal in these columns to a row of `seen`. With no columns, every subscriber is.
{% set sources = columns | map(attribute="source") | join(", ") %}
select snapshot, id
from {{ table | identifier }}
{% if columns %}
where hash({{ sources }}) in (select hash({{ sources }}) from {{ seen | identifier }})
{% endif %}
{% endmacro %}

{% macro without(table, seen) %}
-- One row for each row of the table that is in none of the tables `seen`.
select kept.*
from {{ table | identifier }} as kept
{% for other in seen %}
anti join {{ other | identifier }} as seen_{{ loop.index }}
    on kept.snapshot = seen_{{ loop.index }}.snapshot and kept.id = seen_{{ loop.index }}.id
{% endfor %}
{% endmacro %}
