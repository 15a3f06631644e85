{% macro example_ids(table, snapshot) %}
-- One row: an id of a joined table and one of a snapshot, to show how they differ.
select
    (select min(id) from {{ table | identifier }}) as joined,
    (select min(id) from {{ snapshot | identifier }}) as "stored"
{% endmacro %}
