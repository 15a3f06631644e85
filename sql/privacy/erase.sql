{% from "engine/tables.sql" import rows %}
{% from "warehouse/erased.sql" import cells, ids, is_erased %}

{% macro stored_tables() %}
-- One row for each stored table, with its columns.
select table_name as name, list({'name': column_name, 'type': data_type} order by column_index) as columns
from duckdb_columns()
semi join duckdb_tables() using (database_name, table_oid)
where database_name = current_database()
group by table_name
order by table_name
{% endmacro %}

{% macro is_among(column, values) -%}
{{ column | identifier }} in ({{ values | map("literal") | join(", ") }})
{%- endmacro %}

{% macro rows_by_id(table, id, unless) %}
-- One row for each erased subscriber who has rows in a table.
select {{ id | identifier }} as id, count(*) as count from {{ table | identifier }} where {{ is_erased(id, unless) }} group by all
{% endmacro %}

{% macro rows_by_partition(table, columns, id, ids) %}
-- One row for each of the ids in each partition of a cluster's table that has it.
select {% for column in columns %}{{ column }}, {% endfor %}{{ id }} as id, count(*) as count
from {{ table | identifier }}
where {{ id }} in (select id from {{ ids | identifier }})
group by all
{% endmacro %}

{% macro others_in_partition(table, key, id, ids) %}
-- One row for each row of a partition that belongs to none of the ids.
select * from ({{ rows(table, key=key) }}) where {{ id }} not in (select id from {{ ids | identifier }})
{% endmacro %}

{% macro mentions(table, texts, numbers, patterns) %}
-- One row for each distinct value of each column that matches a pattern.
with cells as materialized ({{ cells(table, texts, numbers) }})
select cells.* from cells where false
{% for pattern in patterns %} or regexp_matches(value, {{ pattern | literal }}){% endfor %}
{% endmacro %}

{% macro forget_values() %}
drop table if exists temp.erased_values
{% endmacro %}

{% macro copy_schema(path, database) %}
-- Attaches the old warehouse, and creates its tables and views without their rows.
attach {{ path | literal }} as old (read_only);
copy from database old to {{ database | identifier }} (schema)
{% endmacro %}

{% macro copy_rows(table, select) %}
insert into {{ table | identifier }}
{{ select }}
{% endmacro %}

{% macro detach() %}
detach old
{% endmacro %}

{% macro erased_stays(stays) %}
-- One row for each kind of stay that the erased subscribers had.
select joined, "first", "last", has_left, count(*) as subscribers, true as is_erased
from {{ stays }}
where id in ({{ ids() }})
group by all
{% endmacro %}
