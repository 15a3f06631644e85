{% macro matching(key) %}
{% for column, value in key.items() %}
{{ "where" if loop.first else "and" }} {{ column | identifier }} = {{ value | literal }}
{% endfor %}
{% endmacro %}

{% macro rows(table, columns=none, key={}, order=none) %}
-- One row for each row of a table that matches `key`.
select {{ columns | map("identifier") | join(", ") if columns else "*" }}
from {{ table | identifier }}
{{ matching(key) }}
{{ "order by " ~ order if order }}
{% endmacro %}

{% macro no_rows(table) %}
-- No row, but the table's columns.
select * from {{ table | identifier }} limit 0
{% endmacro %}

{% macro count(table, key={}) %}
-- One row: the number of rows in a table that match `key`.
select count(*) as count_rows from {{ table | identifier }} {{ matching(key) }}
{% endmacro %}

{% macro count_selected(select) %}
-- One row: the number of rows of a select that is passed as text.
select count(*) as count_rows from (
    {{ select }}
)
{% endmacro %}

{% macro ranked(table, highest, ties) %}
-- One row for each row of a table, with its rank.
select *, row_number() over (order by {{ highest | identifier }} desc, {{ ties | identifier }}) as rank
from {{ table | identifier }}
{% endmacro %}

{% macro replace(table, key, select=none) %}
-- Replaces the rows of a stored table that match `key`.
delete from {{ table | identifier }} {{ matching(key) }};
{% if select %}
insert into {{ table | identifier }} by name
{{ select }}
{% endif %}
{% endmacro %}

{% macro drop(table) %}
-- Drops a stored table.
drop table {{ table | identifier }}
{% endmacro %}

{% macro selected(select) %}
-- One row for each row of a select that is passed as text.
{{ select }}
{% endmacro %}
